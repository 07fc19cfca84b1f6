"""What each summary is called in a sentence."""

_OF_A_NETWORK = {
    "gcc": "the {} network's clustering",
    "transitivity": "the {} network's transitivity",
    "giant_share": "the share of the {} network in its giant component",
    "components": "the number of the {} network's components",
    "assortativity": "the {} network's assortativity",
    "path_length": "the {} network's path length",
    "modularity": "the {} network's modularity",
}
_OF_A_DISTRIBUTION = {
    "q25": "the lower quartile of {}",
    "q50": "the median of {}",
    "q75": "the upper quartile of {}",
    "q90": "the 90th percentile of {}",
    "q99": "the 99th percentile of {}",
}
_OTHERS = {
    "citation.nodes": "the number of papers",
    "citation.edges": "the number of citations",
    "citation.sc": "the share of self-citations",
    "citation.sc2": "the share of citations to oneself or a coauthor",
    "citation.mean_lag": "the mean age of a cited paper",
    "citation.oldest_quarter_share": "the share of citations to the oldest quarter of the papers",
    "citation.attachment": "the attachment exponent of citations",
    "coauthor.nodes": "the number of authors",
    "coauthor.edges": "the number of pairs of coauthors",
    "coauthor.spearman": "the rank correlation of collaborators and papers",
    "coauthor.one_paper_share": "the share of authors with one paper",
    "coauthor.attachment": "the attachment exponent of collaborators",
    "cohort.founder_papers": "the papers of an average founder",
    "cohort.founder_persistence": "the share of founders' papers in the later half",
    "cohort.senior_founder_share": "the share of late papers with a founder",
    "cohort.senior_recent_share": "the share of late papers by recent arrivals alone",
    "cohort.top_author_papers": "the papers of a late team's most productive member",
    "trend.authorships": "the share of authorships in the later half",
    "trend.references": "the share of references made in the later half",
    "teams.giant_share": "the share of papers in the giant component",
    "teams.all_new": "the share of teams in which no two have met",
    "teams.partly_new": "the share of teams in which only some have met",
    "teams.all_old": "the share of teams whose members had all written one paper together",
    "pairs.new_new": "the share of pairs of two newcomers",
    "pairs.new_old": "the share of pairs with one newcomer",
    "pairs.old_first": "the share of pairs of established authors who first meet",
    "pairs.old_again": "the share of pairs who have written together before",
}


def summary_words(name: str) -> str:
    """A summary of the user's own keeps its name.

    >>> summary_words("team_size.q50"), summary_words("citation.gcc"), summary_words("my.module:q50")
    ('the median of team size', "the citation network's clustering", 'my.module:q50')
    """
    group, _, measure = name.partition(".")
    template = _OF_A_NETWORK.get(measure) or _OF_A_DISTRIBUTION.get(measure)
    return _OTHERS.get(name) or (template.format(group.replace("_", " ")) if template else name)
