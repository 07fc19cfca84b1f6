"""One small corpus, written out as each database would."""

import csv
import io
import json
import zipfile
from typing import NamedTuple

from calib.data.options import ReadOptions
from calib.data.read import read_corpus


class Paper(NamedTuple):
    number: int
    year: int
    authors: list[str]
    cites: list[int]
    title: str

    @property
    def doi(self):
        return f"10.1000/things.{self.number}"

    @property
    def short_names(self):
        return [name[: name.index(",") + 3] for name in self.authors]


PAPERS = [
    Paper(1, 1997, ["Doe, Jane", "Roe, Karl"], [], "On the counting of things"),
    Paper(2, 1999, ["Roe, Karl"], [1], "More things, counted again"),
    Paper(3, 2001, ["Pöe, Lena", "Doe, Jane", "Moe, Max"], [1, 2], "Things that were not counted"),
    Paper(4, 2002, ["Moe, Max", "Pöe, Lena"], [3], "A last word on counting things"),
]
AUTHOR_IDS = {"Doe, Jane": "11", "Roe, Karl": "12", "Pöe, Lena": "13", "Moe, Max": "14"}
EXPECTED = ([[0, 1], [1], [2, 0, 3], [3, 2]], [[], [0], [0, 1], [2]], [1997, 1999, 2001, 2002])


def shape(reading):
    corpus = reading.corpus
    years = None if corpus.years is None else corpus.years.tolist()
    return corpus.authors.to_python(), [sorted(row) for row in corpus.references.to_python()], years


def read(folder, *contents, limits=None, **options):
    """Read these texts or bytes as files whose names say nothing of their format."""
    paths = [folder / f"file{number}" for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_corpus(paths, ReadOptions(**options), limits=limits)


def as_csv(rows, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n", **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def as_workbook(**sheets):
    import openpyxl

    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(file)
    return file.getvalue()


def as_zip(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def warned(reading, words):
    return any(words in line for line in reading.account.warnings)


def grid(rows):
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def cited(paper):
    return [PAPERS[number - 1] for number in paper.cites]


def table_rows(papers=PAPERS):
    return [
        {
            "id": f"p{paper.number}",
            "year": paper.year,
            "authors": ";".join(paper.authors),
            "references": ";".join(f"p{number}" for number in paper.cites),
        }
        for paper in papers
    ]


def wos_fields(paper):
    references = [
        f"{other.short_names[0].replace(',', '')}, {other.year}, J THINGS, V3{other.number}, P{other.number}47"
        for other in cited(paper)
    ]
    return {
        "PT": ["J"],
        "AU": paper.short_names,
        "AF": paper.authors,
        "TI": [paper.title],
        "SO": ["JOURNAL OF THINGS"],
        "DT": ["Article"],
        "CR": [*references, "Noe A, 1980, ACTA ALIA, V1, P1, DOI 10.1000/other"],
        "J9": ["J THINGS"],
        "PY": [str(paper.year)],
        "VL": [f"3{paper.number}"],
        "BP": [f"{paper.number}47"],
        "DI": [paper.doi],
        "UT": [f"WOS:00{paper.number}"],
    }


def wos_plain(papers=PAPERS):
    records = (
        "".join(f"{tag} " + "\n   ".join(values) + "\n" for tag, values in wos_fields(paper).items())
        for paper in papers
    )
    return "FN Clarivate Analytics Web of Science\nVR 1.0\n" + "ER\n\n".join(records) + "ER\n\nEF"


def wos_tab(papers=PAPERS):
    rows = [{tag: "; ".join(values) for tag, values in wos_fields(paper).items()} for paper in papers]
    return "".join("\t".join(row) + "\n" for row in grid(rows))


def scopus_rows(papers=PAPERS, *, name="{} {}.", between=", ", new=False, ids=False):
    def names(paper):
        return between.join(name.format(*short.split(", ")) for short in paper.short_names)

    def reference(paper):
        volume, pages = f"3{paper.number}", f"pp. {paper.number}47-999"
        if new:
            return f"{names(paper)}, {paper.title}, J. Things, {volume}, 2, {pages}, ({paper.year})"
        return f"{names(paper)}, {paper.title} ({paper.year}) J. Things, {volume} (2), {pages}"

    return [
        {
            "Authors": names(paper),
            **({"Author(s) ID": "".join(f"{AUTHOR_IDS[name]};" for name in paper.authors)} if ids else {}),
            "Title": paper.title,
            "Year": paper.year,
            "Source title": "Journal of Things",
            "Volume": f"3{paper.number}",
            "Page start": f"{paper.number}47",
            "DOI": paper.doi,
            "Funding Text 1": "",
            "References": "; ".join(map(reference, cited(paper))),
            "EID": f"2-s2.0-{paper.number}",
        }
        for paper in papers
    ]


def given_first(name):
    return " ".join(reversed(name.split(", ")))


def works(papers=PAPERS):
    return [
        {
            "id": f"https://openalex.org/W{paper.number}",
            "doi": f"https://doi.org/{paper.doi}",
            "title": paper.title,
            "publication_year": paper.year,
            "primary_location": None,
            "authorships": [
                {
                    "author": {
                        "id": f"https://openalex.org/A{AUTHOR_IDS[name]}",
                        "display_name": given_first(name),
                    }
                }
                for name in paper.authors
            ],
            "referenced_works": [f"https://openalex.org/W{number}" for number in [*paper.cites, 0]],
        }
        for paper in papers
    ]


def json_lines(items):
    return "".join(json.dumps(item) + "\n" for item in items)


def openalex_rows(items):
    return [
        {
            "id": work["id"],
            "publication_year": work["publication_year"],
            **{
                f"authorships.author.{key}": "|".join(item["author"][key] or "" for item in work["authorships"])
                for key in ("id", "display_name")
            },
            "referenced_works": "|".join(work["referenced_works"]),
        }
        for work in items
    ]


def lens_rows(papers=PAPERS):
    return [
        {
            "Lens ID": f"000-00{paper.number}",
            "Publication Year": paper.year,
            "Publication Type": "journal article",
            "Author/s": "; ".join(map(given_first, paper.authors)),
            "References": "; ".join(f"000-00{number}" for number in paper.cites),
        }
        for paper in papers
    ]


def openalex_website_rows(papers=PAPERS):
    return [
        {
            "Title": work["title"],
            "Author": row["authorships.author.display_name"],
            "Year": work["publication_year"],
            "Citation count": 7,
            "Author IDs": row["authorships.author.id"].replace("https://openalex.org/", ""),
            "Cites": row["referenced_works"].replace("https://openalex.org/", ""),
            "Work ID": work["id"],
        }
        for work, row in zip(works(papers), openalex_rows(works(papers)), strict=True)
    ]


def openalex_text(papers=PAPERS):
    def record(paper):
        names = "\n   ".join(map(given_first, paper.authors))
        ids = ", ".join(f"{given_first(name)}/https://openalex.org/A{AUTHOR_IDS[name]}" for name in paper.authors)
        head = f"PT J\nAU {names}\nAF {names}\nTI {paper.title}\nSO None\nRI {ids}\n"
        return f"{head}PY {paper.year}\nVL\nDI {paper.doi}\nER\n\n"

    return "FN OpenAlex\nVR 1.0\n" + "".join(map(record, papers))


def bibliometrix_rows(papers=PAPERS, *, database="ISI"):
    """In capitals, with lists joined by `;` alone."""
    rows = [{tag: ";".join(values) for tag, values in wos_fields(paper).items()} for paper in papers]
    if database == "SCOPUS":
        tags = {"Author(s) ID": "Author.s..ID", "Title": "TI", "Year": "PY", "Source title": "SO", "Volume": "VL"}
        tags |= {"Page start": "Page.start", "DOI": "DI", "References": "CR", "EID": "UT"}
        rows = [{tag: row[name] for name, tag in tags.items()} for row in scopus_rows(papers, ids=True)]
    for paper, row in zip(papers, rows, strict=True):
        row |= {"AU": ";".join(paper.short_names).replace(",", ""), "CR": row["CR"] or "none", "DB": database}
    return [{tag: str(cell).upper().replace("NONE", "none") for tag, cell in row.items()} for row in rows]


def dimensions_rows(papers=PAPERS):
    def reference(paper):
        return f"[{'; '.join(paper.authors)}]|[ur.1]|Journal of Things|{paper.year}|3|2|47-50||pub.100{paper.number}|9"

    return [
        {
            "Rank": 1,
            "Publication ID": f"pub.100{paper.number}",
            "DOI": paper.doi,
            "Title": paper.title,
            "PubYear": paper.year,
            "Authors": "; ".join(paper.authors),
            "Cited references": ";".join(map(reference, cited(paper))),
        }
        for paper in papers
    ]


def pubmed_rows(papers=PAPERS):
    return [
        {
            "PMID": 9000 + paper.number,
            "Title": paper.title,
            "Authors": ", ".join(name.replace(",", "") for name in paper.short_names) + "; Things Study Group.",
            "Journal/Book": "J Things",
            "Publication Year": paper.year,
            "DOI": paper.doi,
        }
        for paper in papers
    ]


def medline(papers=PAPERS):
    def record(paper):
        names = zip(paper.authors, paper.short_names, strict=True)
        authors = "".join(f"FAU - {name}\nAU  - {short.replace(',', '')}\nAD  - A\n      B\n" for name, short in names)
        head = f"PMID- {9000 + paper.number}\nDP  - {paper.year} Mar\nTI  - {paper.title}\n{authors}"
        tail = f"PT  - Journal Article\nTA  - J Things\nAID - S1 [pii]\nAID - {paper.doi} [doi]\nSO  - J Things.\n"
        return f"{head}CN  - Things Study Group\n{tail}"

    return "\n".join(map(record, papers))


def bibtex(entries):
    return "".join(
        f"@article{{{key},\n" + "".join(f"{name} = {{{value}}},\n" for name, value in fields.items()) + "}\n\n"
        for key, fields in entries
    )


def wos_bibtex(papers=PAPERS):
    names = {"TI": "Title", "SO": "Journal", "PY": "Year", "VL": "Volume", "DI": "DOI", "UT": "Unique-ID"}

    def entry(paper):
        fields = wos_fields(paper)
        return f" {fields['UT'][0]}", {name: fields[tag][0] for tag, name in names.items()} | {
            "Author": " and\n   ".join(paper.authors).replace("ö", '{\\"o}'),
            "Pages": f"{paper.number}47-999",
            "Cited-References": "\n   ".join(f"{reference}." for reference in fields["CR"]),
        }

    return bibtex(map(entry, papers))


def scopus_bibtex(papers=PAPERS):
    names = {"Title": "title", "Year": "year", "Source title": "journal", "Volume": "volume", "DOI": "doi"}

    def entry(paper, row):
        return "Van Doe2000", {key: row[name] for name, key in names.items()} | {
            "author": " and ".join(paper.authors),
            "pages": f"{paper.number}47 – 999",
            "url": f"https://www.scopus.com/inward/record.uri?eid={row['EID']}&partnerID=40",
            "references": row["References"],
            "source": "Scopus",
        }

    return "Scopus\nEXPORT DATE: 13 May 2026\n\n" + bibtex(
        map(entry, papers, scopus_rows(papers, new=True), strict=True)
    )


def ris(papers, further_lines):
    def record(paper):
        lines = ["TY  - JOUR", *(f"AU  - {name}" for name in paper.authors), f"TI  - {paper.title}"]
        lines += ["T2  - Journal of Things", f"PY  - {paper.year}", f"VL  - 3{paper.number}"]
        lines += [f"SP  - {paper.number}47", f"DO  - {paper.doi}", *further_lines(paper)]
        return "\n".join(lines) + "\nER  - \n\n"

    return "".join(map(record, papers))


def wos_ris(papers=PAPERS):
    note = "N1  - Times Cited in Web of Science Core Collection:  3\nCited Reference Count:  9"
    return ris(papers, lambda paper: [note, f"AN  - WOS:00{paper.number}"])


def scopus_ris(papers=PAPERS):
    def further_lines(paper):
        (row,) = scopus_rows([paper])
        references = ["N1  - References: " + row["References"].replace("; ", ";\n")] * bool(paper.cites)
        address = f"UR  - https://www.scopus.com/pages/publications/{paper.number}?origin=resultslist"
        return ["N1  - Cited By :3", *references, "N1  - Export Date: 13 May 2026", address, "DB  - Scopus"]

    return ris(papers, further_lines)


WRITERS = {
    "wos_plain": wos_plain,
    "wos_tab": wos_tab,
    "scopus_old": lambda papers: as_csv(scopus_rows(papers)),
    "scopus_new": lambda papers: as_csv(scopus_rows(papers, between="; ", new=True, ids=True), quoting=csv.QUOTE_ALL),
    "openalex_array": lambda papers: json.dumps(works(papers), indent=1),
    "openalex_page": lambda papers: json.dumps({"meta": {}, "results": works(papers)}),
    "openalex_lines": lambda papers: json_lines(works(papers)),
    "openalex_csv": lambda papers: as_csv(openalex_rows(works(papers))),
    "lens": lambda papers: as_csv(lens_rows(papers)),
    "table_csv": lambda papers: as_csv(table_rows(papers)),
    "table_tsv": lambda papers: as_csv(table_rows(papers), delimiter="\t"),
    "openalex_website": lambda papers: as_csv(openalex_website_rows(papers)),
    "bibliometrix_wos": lambda papers: as_csv(bibliometrix_rows(papers)),
    "bibliometrix_scopus": lambda papers: as_csv(bibliometrix_rows(papers, database="SCOPUS")),
    "dimensions": lambda papers: as_csv(dimensions_rows(papers)),
    "wos_bibtex": wos_bibtex,
    "scopus_bibtex": scopus_bibtex,
    "scopus_ris": scopus_ris,
}
WRITERS_WITHOUT_REFERENCES = {
    "wos_ris": wos_ris,
    "openalex_text": openalex_text,
    "pubmed_csv": lambda papers: as_csv(pubmed_rows(papers)),
    "medline": medline,
}
