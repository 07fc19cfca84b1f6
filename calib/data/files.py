"""Opening a file, gzipped or not, or each file of a zip archive, within the limits."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import BinaryIO, TextIO, cast
from zipfile import BadZipFile, ZipFile

from calib.data.limits import SizeLimits
from calib.errors import InputError

ZIP_START = b"PK\x03\x04"
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
_NO_DATA = r"(?i)\.|~\$|(?:readme|licen[cs]e)(?:\.\w+)?$|thumbs\.db|desktop\.ini"


@contextmanager
def named_errors(name: str) -> Iterator[None]:
    """What goes wrong while a file's bytes are read becomes an error that names it."""
    try:
        yield
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{name}: the packed file is cut short or damaged. Copy or pack it again.") from error
    except BadZipFile as error:
        raise InputError(f"{name}: not a workbook or zip archive that can be read. Is it cut short?") from error
    except OSError as error:
        raise InputError(f"{name}: cannot be read ({error.strerror or error}). Check the path.") from error
    except UnicodeError as error:
        raise InputError(
            f"{name}: not UTF-8 or UTF-16 text, so its letters are ambiguous. If it is a table or an export, "
            "save it as UTF-8 (in Excel, 'CSV UTF-8' or a workbook)."
        ) from error


def unpacked(file: BinaryIO, name: str, limits: SizeLimits) -> list[tuple[str, BinaryIO]]:
    """The name and bytes of this file or, if it is an archive, of each file in it. Nothing is written to disk."""
    limits.check_bytes(file.seek(0, io.SEEK_END), name)
    files, size = [], 0
    is_archive = peek(file, 4) == ZIP_START and _WORKBOOK_PARTS.isdisjoint(ZipFile(file).namelist())
    for member, content in _members(file, name, limits) if is_archive else [(name, file)]:
        if peek(content, 2) == b"\x1f\x8b":
            content = cast(BinaryIO, gzip.GzipFile(fileobj=content, mode="rb"))
        if peek(content, 4) == ZIP_START:
            size += _unpacked_size(ZipFile(content))
        elif isinstance(content, gzip.GzipFile):
            size += content.seek(limits.bytes + 1)
        else:
            size += content.seek(0, io.SEEK_END)
        limits.check_bytes(size, name)
        files.append((member, content))
    return files


def _unpacked_size(archive: ZipFile) -> int:
    return sum(part.file_size for part in archive.infolist())


def _members(file: BinaryIO, name: str, limits: SizeLimits) -> list[tuple[str, BinaryIO]]:
    archive = ZipFile(file)
    limits.check_bytes(_unpacked_size(archive), name)
    parts = [part for part in archive.infolist() if not part.is_dir()]
    parts = [part for part in parts if not re.match(_NO_DATA, PurePosixPath(part.filename).name)]
    if not parts:
        raise InputError(f"{name}: the archive holds no export. Pack the exports again.")
    try:
        return [(f"{name}/{part.filename}", cast(BinaryIO, archive.open(part))) for part in parts]
    except RuntimeError as error:
        raise InputError(f"{name}: the archive has a password, or an unusual compression. Unpack it.") from error


def peek(file: BinaryIO, size: int) -> bytes:
    file.seek(0)
    head = file.read(size)
    file.seek(0)
    return head


def as_text(file: BinaryIO) -> TextIO:
    """Unicode text, with every kind of line end turned into a line feed."""
    return io.TextIOWrapper(file, json.detect_encoding(peek(file, 4)))


def line_count(file: BinaryIO) -> int:
    file.seek(0)
    count = sum(block.count(b"\n") for block in iter(lambda: file.read(2**20), b""))
    file.seek(0)
    return count
