"""The parameters by the part of the model that they belong to, and those that are only of technical interest."""

from fnmatch import fnmatchcase

from calib.results.identification import RATES
from calib.results.schema import ERROR_SCALE, FitSummary, family_of

_LAWS = {"Team sizes": ("team", "team_*", "cross_*"), "Reference lists": ("refs", "refs_*")}
# By family. A parameter is in the first group that has a pattern for it.
_GROUPS = {
    "geometric": {
        "Advantage of an early start": ("beta_*",),
        "How teams form": ("*_1", "p", "newcomers", "leader*", "writer_share", "cross_teams", "cross_ratio"),
        "Citations by topic": ("*_2", "*_3"),
        **_LAWS,
    },
    "tarl": {
        "Growth and careers": ("newcomers", "pace", "founders", "first_papers", "retirement", "career"),
        "How teams form": ("topics", "p_mix", "papers_per_team"),
        "Reading and citing": ("reads", "depth", "p_read"),
        "Aging": ("aging*",),
        **_LAWS,
    },
    "hypergraph": {"Cumulative advantage": ("alpha", "beta", "gamma"), "How teams form": ("pool", "rewiring")},
}
NORMALISERS = "team_c", "refs_c"


def parameter_groups(summary: FitSummary) -> dict[str, str]:
    """Each parameter's group, with the parameters in the order of the groups."""
    known = _GROUPS.get(family_of(summary.model), {})
    of_mechanisms = {row.meaning.capitalize(): tuple(row.parameters) for row in summary.mechanisms.values()}
    groups = {"Other parameters" if known else "Parameters": ("*",)}
    found: dict[str, str] = {}
    for group, patterns in (of_mechanisms | known | groups).items():
        for name in summary.parameters:
            if name != ERROR_SCALE and any(fnmatchcase(name, pattern) for pattern in patterns):
                found.setdefault(name, group)
    return found | {ERROR_SCALE: "Model error"} if ERROR_SCALE in summary.parameters else found


def set_aside(summary: FitSummary) -> dict[str, str]:
    """The parameters that belong in an appendix, each with the reason."""
    rows, reasons = summary.parameters, {}
    doubtful = {name: row.status for row in summary.mechanisms.values() if not row.is_on for name in row.parameters}
    for name, row in rows.items():
        if name in doubtful:
            reasons[name] = f"its mechanism is {doubtful[name]}"
        elif name in NORMALISERS and not row.prior:
            reasons[name] = "only a normaliser"
        elif not row.identified and name != ERROR_SCALE:
            reasons[name] = "the data do not tell"
        elif RATES.get(name) in rows and not row.prior:
            reasons[name] = f"follows from {RATES[name]}"
    return reasons


def featured(summary: FitSummary) -> list[str]:
    """The parameters worth quoting, in the order of their groups."""
    aside = set_aside(summary)
    return [name for name in parameter_groups(summary) if name not in aside and name != ERROR_SCALE]
