"""Files that are never seen half written, even after a power cut."""

import filecmp
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from calib.errors import InputError


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Yield a hidden path to write to, with the same suffix. It becomes `path` only once it is whole on the disk."""
    unfinished = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield unfinished
        with unfinished.open("rb+") as file:
            os.fsync(file)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes | memoryview) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with written_whole(path) as unfinished:
        unfinished.write_bytes(content)


def write_new(writers: Mapping[Path, Callable[[Path], object]], *, force: bool) -> None:
    """Write all of these files or none. Unless forced, one that holds something else is never replaced."""
    try:
        with ExitStack() as stack:
            for path, write in writers.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                unfinished = stack.enter_context(written_whole(path))
                write(unfinished)
                if path.exists() and not force and not filecmp.cmp(unfinished, path, shallow=False):
                    raise InputError(f"{path}: already exists. Choose another --out, or add --force to replace it.")
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}). Choose another --out.") from error
