"""One module a format: fields or text in, records out. A new one is registered here, and the first that fits reads."""

from . import bibliometrix, bibtex, dimensions, lens, openalex, openalex_json, pubmed, ris, scopus, table, wos

TEXT_FORMATS = (openalex_json.JSON, openalex.TEXT, wos.TEXT, ris.RIS, pubmed.MEDLINE, bibtex.BIBTEX)
TABLE_FORMATS = (
    bibliometrix.TABLE,
    wos.TAGGED,
    wos.EXCEL,
    lens.TABLE,
    openalex_json.NESTED,
    openalex.TABLE,
    scopus.TABLE,
    dimensions.TABLE,
    table.TABLE,
    # A plain table can have the columns that identify these.
    pubmed.TABLE,
    scopus.WITHOUT_IDS,
    openalex.WEBSITE,
)
