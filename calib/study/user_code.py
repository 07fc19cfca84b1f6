"""Imports the user's code, and gives it a digest that changes whenever it does."""

import ast
import hashlib
import importlib
import inspect
import io
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

_OURS = {"calib", "priors", "simulator"}


def imported(name: str, folder: Path) -> ModuleType:
    """From a file in the folder, read afresh with its neighbours and sent to workers whole; or else as installed."""
    path = (folder / f"{name}.py").resolve()
    if not path.is_file():
        return importlib.import_module(name)
    sys.path[:] = [str(path.parent), *(entry for entry in sys.path if entry != str(path.parent))]
    neighbours = {file.relative_to(path.parent).parts[0].removesuffix(".py") for file in _files(path)[1:]}
    for stale in [known for known in sys.modules if known.split(".")[0] in neighbours]:
        del sys.modules[stale]
    importlib.invalidate_caches()
    module = sys.modules[f"calib_user_{name}"] = ModuleType(f"calib_user_{name}")
    module.__file__ = str(path)
    # Python's cache of compiled files misses an edit that keeps a file's length, within the same second.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    cloudpickle.register_pickle_by_value(module)
    return module


def module_digest(module: ModuleType | None) -> str:
    path = Path(getattr(module, "__file__", None) or "")
    files = _files(path) if path.suffix == ".py" and path.is_file() else []
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()[:16]


def function_digest(function: Callable[..., Any]) -> str:
    """A function from a notebook or a script is pickled whole, and one from a module only by name."""
    _SteadyPickler(pickled := io.BytesIO()).dump(function)
    source = module_digest(inspect.getmodule(getattr(function, "func", function)))
    return hashlib.sha256(pickled.getvalue() + source.encode()).hexdigest()[:16]


class _SteadyPickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """A numba function pickles differently in each process, so its Python function stands for it."""
        return (tuple, ([value.py_func],)) if hasattr(type(value), "recompile") else super().reducer_override(value)


def _files(path: Path) -> list[Path]:
    """The file, and the modules and packages in its folder that it imports, however indirectly."""
    files = [path]
    for file in files if path.parent.name != "site-packages" else ():
        names = {
            name.split(".")[0]
            for node in ast.walk(ast.parse(file.read_bytes(), file))
            if isinstance(node, ast.Import | ast.ImportFrom)
            for name in (getattr(node, "module", None) or "", *(alias.name for alias in node.names))
        }
        for name in sorted(names - _OURS - {"", "*"}):
            found = [path.parent / f"{name}.py", *sorted((path.parent / name).rglob("*.py"))]
            files += [other for other in found if other.is_file() and other not in files]
    return files
