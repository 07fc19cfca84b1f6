"""Finds the study that a user means: a YAML file, a bundled study's name, or corpus files."""

import glob
import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import studies
from calib.errors import InputError
from calib.study.document import Origin, read_document
from calib.study.schema import Data, Study
from calib.study.validation import check_summaries, validated

if TYPE_CHECKING:
    from pandas import DataFrame

type Sources = str | Path | DataFrame | Iterable[str | Path | DataFrame]


@dataclass(frozen=True)
class LoadedStudy:
    """A valid study. Its paths are relative to `folder`. `frames` stand in for its files, if there are any."""

    study: Study
    name: str
    origin: Origin
    folder: Path
    frames: tuple[DataFrame, ...] = ()

    def within(self, first: int, last: int) -> Self:
        """The same study of these years alone, under a name of its own. Earlier papers become its hidden history."""
        data = self.study.data.model_copy(update={"years": (first, last)})
        return replace(self, study=self.study.model_copy(update={"data": data}), name=f"{self.name}, {first}-{last}")

    def files(self) -> list[Path]:
        """The corpus files, with each pattern's matches in order of name."""
        found: list[Path] = []
        for index, pattern in enumerate(self.study.data.files or ()):
            given = expanded(pattern)
            names = glob.glob(str(given), root_dir=self.folder, recursive=True)  # noqa: PTH207, takes absolute ones
            matches = [given] if (self.folder / given).exists() else sorted(map(Path, names))
            if not matches:
                place = ("data", "files", index) if self.origin.lines else ()
                raise self.origin.error(place, f"no file matches '{pattern}' in {self.folder.resolve()}.")
            if (self.folder / given).is_dir():
                raise self.origin.error((), f"'{pattern}' is a folder. Name its files, such as '{given / '*.txt'}'.")
            found += [self.folder / match for match in matches]
        return list(dict.fromkeys(found))


def expanded(path: str | Path) -> Path:
    """With `~` as the home folder. pathlib's own would fail on a name such as Excel's `~$papers.xlsx`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def bundled_studies() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(studies.__file__).parent.glob("*.yaml"))}


def load_study(given: Sources) -> LoadedStudy:
    sources: list[Any] = [given]
    if isinstance(given, Iterable) and not isinstance(given, str | Mapping) and not _is_frame(given):
        sources = list(given)
    if sources and all(map(_is_frame, sources)):
        return LoadedStudy(Study(data=Data(files=["table"])), "table", Origin("the table"), Path(), tuple(sources))
    if not sources or not all(isinstance(source, str | Path) for source in sources):
        raise InputError("Give one study file, some corpus files, or some pandas data frames.")
    return _from_paths([expanded(source) for source in sources])


def _from_paths(paths: list[Path]) -> LoadedStudy:
    first, bundled = paths[0], bundled_studies()
    if len(paths) == 1 and str(first) in bundled and not first.is_file():
        return _from_yaml(bundled[str(first)])
    if any(path.suffix.lower() in (".yaml", ".yml") for path in paths):
        if len(paths) > 1:
            raise InputError("Give either one study file or corpus files. A study lists its own files.")
        return _from_yaml(first)
    if len(paths) == 1 and not first.exists() and not first.suffix and not glob.has_magic(str(first)):
        raise InputError(f"{first}: no such file or bundled study. Those are: {', '.join(bundled)}.")
    study = Study(data=Data(files=[str(path) for path in paths]))
    return LoadedStudy(study, first.name.split(".")[0], Origin(str(first)), Path())


def _is_frame(source: object) -> bool:
    """Without importing pandas, which whoever holds a frame has done."""
    return isinstance(source, getattr(sys.modules.get("pandas"), "DataFrame", ()))


def _from_yaml(path: Path) -> LoadedStudy:
    settings, origin = read_document(path)
    study = validated(Study, settings, origin)
    check_summaries(study, origin)
    return LoadedStudy(study, study.name or path.stem, origin, path.parent)
