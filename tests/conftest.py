import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """Workers and commands share what JAX compiles, in a cache that lasts for one run of the tests."""
    if not hasattr(config, "workerinput"):
        cache = tempfile.TemporaryDirectory()
        config.add_cleanup(cache.cleanup)
        # A size makes JAX lock the cache.
        settings = {"DIR": cache.name, "MAX_SIZE": "1000000000"}
        os.environ.update({f"JAX_COMPILATION_CACHE_{name}": value for name, value in settings.items()})
        os.environ["JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS"] = "0.2"


def pytest_collection_modifyitems(items):
    """The slowest files go first, so that the workers end together."""
    slowest = [
        "test_manual.py",
        "test_engines.py",
        "test_commands.py",
        "test_comparison.py",
        "test_runs.py",
    ]
    items.sort(key=lambda item: slowest.index(item.path.name) if item.path.name in slowest else len(slowest))


@pytest.fixture
def reference_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real corpora are other people's, and are not in ../shared/data")
    return folder


@pytest.fixture
def no_report(monkeypatch):
    """For tests of the numbers, which need not wait for the figures."""
    monkeypatch.setattr("calib.workflows.fitting.analyses_of", lambda *_: None)
    monkeypatch.setattr("calib.workflows.fitting.save_analyses", lambda *_: None)
    for module in "calib.workflows.fitting", "calib.workflows.comparing":
        monkeypatch.setattr(f"{module}.write_report", lambda folder: (folder / "report.html").touch())


@pytest.fixture
def hasty(monkeypatch):
    """For tests of what a fit does with its budget and its files, which need no precise draws or evidence."""
    from calib.inference.problem import Effort  # after JAX has been told where its cache is
    from calib.runs.job import Job

    monkeypatch.setattr(Job, "effort", Effort(rounds=2, particles=(256,), evidence_particles=256))
