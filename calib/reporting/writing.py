"""Writes a document as `report.html`, `figures/` and `tables/`."""

from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from calib.atomic import write_whole
from calib.errors import InputError
from calib.reporting.document import Document, Picture, Table
from calib.reporting.plots.figures import rendered
from calib.reporting.tables import as_csv, as_latex, shown
from calib.runs.executors import spread


def write_document(document: Document, folder: Path) -> None:
    files: dict[str, bytes] = {}
    pictures = [block for block in document.blocks() if isinstance(block, Picture)]
    for picture, images in zip(pictures, spread(rendered, [picture.draw for picture in pictures]), strict=True):
        files |= {f"figures/{picture.name}.{kind}": image for kind, image in images.items()}
    for block in document.blocks():
        if isinstance(block, Table):
            # The byte order mark tells Excel that the file is UTF-8.
            files[f"tables/{block.name}.csv"] = as_csv(block).encode("utf-8-sig", "replace")
            files[f"tables/{block.name}.tex"] = as_latex(block).encode("utf-8", "replace")
    files["report.html"] = _as_html(document, files).encode("utf-8", "replace")
    for name, content in files.items():
        try:
            write_whole(folder / name, content)
        except OSError as error:
            cure = "Make room, or copy the folder."
            raise InputError(f"{folder / name}: cannot be written ({error.strerror}). {cure}") from error


def _as_html(document: Document, files: Mapping[str, bytes]) -> str:
    pages = Environment(
        loader=PackageLoader("calib.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {
        "kind": lambda block: type(block).__name__,
        "shown": shown,
        "embedded": lambda path: "data:image/png;base64," + b64encode(files[path]).decode(),
        "local": lambda path: Path(path).as_uri() if Path(path).is_absolute() else f"./{quote(path)}",
    }
    return pages.get_template("report.html").render(document=document)
