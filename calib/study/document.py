"""YAML as nested text, with the line of every key.

Scalars stay text until the schema says what they are, so YAML's own guesses (`no` is false, `010` is 8, `1e-3` is
not a number) never change a value.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from calib.errors import InputError

type Place = tuple[str | int, ...]

MAX_BYTES = 1_000_000
MAX_VALUES = 200_000
_MAX_DEPTH = 10
_TOO_DEEP = f"nested too deeply. No setting lies more than {_MAX_DEPTH} levels down."


@dataclass(frozen=True)
class Origin:
    """Where a study came from, for its error messages."""

    name: str
    lines: dict[Place, int] = field(default_factory=dict)

    def error(self, place: Place, problem: str) -> InputError:
        known = [place[:length] for length in range(len(place) + 1) if place[:length] in self.lines]
        line = f", line {self.lines[known[-1]]}" if known else ""
        path = f", at {' > '.join(map(str, place))}" if place else ""
        return InputError(f"{self.name}{line}{path}: {problem}")


OPTIONS = Origin("the options")


def read_document(path: Path) -> tuple[Any, Origin]:
    origin = Origin(str(path))
    try:
        if path.stat().st_size > MAX_BYTES:
            raise origin.error((), f"over the limit of {MAX_BYTES:,} bytes for a study file.")
        root = yaml.compose(path.read_bytes(), yaml.BaseLoader)
    except OSError as error:
        raise origin.error((), f"cannot be read ({error.strerror}). Check the path.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = " ".join(filter(None, [error.context, error.problem]))
        cure = "Use plain spaces, not tabs or no-break spaces, and put quotes round text with a colon or a leading *."
        raise InputError(f"{path}, line {line}: not valid YAML ({problem}). {cure}") from None
    except RecursionError:
        raise origin.error((), _TOO_DEEP) from None
    except yaml.reader.ReaderError as error:
        if error.encoding == "unicode":
            raise origin.error((), f"holds the control character U+{error.character:04X}. Remove it.") from None
        raise origin.error((), "not YAML text in UTF-8 or UTF-16. Save it as UTF-8.") from None
    if not isinstance(root, yaml.MappingNode):
        raise origin.error((), "a study is a list of settings, such as 'data: {files: [savedrecs.txt]}'.")
    return _convert(root, (), origin), origin


def _convert(node: yaml.Node, place: Place, origin: Origin) -> Any:
    if len(place) > _MAX_DEPTH:
        raise origin.error(place[:2], _TOO_DEEP)
    if len(origin.lines) > MAX_VALUES:
        raise origin.error(place[:2], f"over the limit of {MAX_VALUES:,} values.")
    if isinstance(node, yaml.ScalarNode):
        return None if node.style is None and node.value in ("", "~", "null") else node.value.strip()
    if isinstance(node, yaml.SequenceNode):
        origin.lines.update({(*place, index): item.start_mark.line + 1 for index, item in enumerate(node.value)})
        return [_convert(item, (*place, index), origin) for index, item in enumerate(node.value)]
    settings: dict[str, Any] = {}
    name = ""
    for key, value in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise origin.error(place, "a key must be plain text.")
        if _is_unclosed(settings.get(name)) and value.value == "":
            # Between braces, YAML cuts `p: Uniform(0, 1)` at the comma and takes `1)` for a key.
            settings[name] += f", {key.value}"
            continue
        name = key.value.strip()
        origin.lines[(*place, name)] = key.start_mark.line + 1
        if name in settings:
            raise origin.error((*place, name), "given twice. Keep one of the two.")
        settings[name] = _convert(value, (*place, name), origin)
    return settings


def _is_unclosed(value: object) -> bool:
    return isinstance(value, str) and value.count("(") > value.count(")")
