import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.lengthy
def test_every_model_keeps_its_properties_with_bounds_checking_on(tmp_path):
    """In a process and a cache of their own, because numba would reuse kernels compiled without the checks."""
    checking = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_OPT": "1"}
    command = [sys.executable, "-m", "pytest", "-q", "-n0", str(Path(__file__).with_name("checked_properties.py"))]
    done = subprocess.run(command, env=os.environ | checking, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
