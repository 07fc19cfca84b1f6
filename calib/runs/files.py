"""JSON files with a schema. One that is missing, damaged or of a later format is bad input."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_jsonable_python

from calib.atomic import write_whole
from calib.errors import InputError

RUN_AGAIN = "Run the command that made this folder again."


@dataclass
class _Versioned:
    format: int


def as_json(content: Any) -> str:
    return json.dumps(content, indent=1, allow_nan=False, default=to_jsonable_python) + "\n"


def write_json(path: Path, content: Any) -> None:
    write_whole(path, as_json(content).encode())


def read_json[Content](path: Path, schema: type[Content], cure: str = RUN_AGAIN) -> Content:
    try:
        return TypeAdapter(schema).validate_json(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). {cure}") from None
    except ValidationError as error:
        fault = error.errors()[0]
        place = f" at {'.'.join(map(str, fault['loc']))}" if fault["loc"] else ""
        raise InputError(f"{path}: damaged{place} ({fault['msg']}). {cure}") from None


def check_format(path: Path, newest: int, cure: str = RUN_AGAIN) -> None:
    found = read_json(path, _Versioned, cure).format
    if found > newest:
        raise InputError(f"{path}: format {found}, but this release reads up to {newest}. Upgrade the package.")
