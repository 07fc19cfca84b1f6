"""What a command does with its process's streams and caches."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

SUMMARIZE = [sys.executable, "-m", "calib.summarize", "pnas"]


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_reader_that_has_gone_is_no_error(unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    done = subprocess.run(SUMMARIZE, stdout=writer, stderr=subprocess.PIPE, env=environment)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's full device")
def test_output_that_cannot_be_written_ends_in_one_message():
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(SUMMARIZE, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr == "error: standard output cannot be written (No space left on device).\n"


def test_a_cut_entry_in_jaxs_cache_is_replaced(tmp_path):
    code = "from calib.cli.startup import quick_start\nwith quick_start(): import jax; jax.jit(jax.numpy.tanh)(0.5)"
    cache = {"JAX_COMPILATION_CACHE_DIR": str(tmp_path), "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0"}

    def errors():
        return subprocess.run([sys.executable, "-c", code], env=os.environ | cache, stderr=subprocess.PIPE).stderr

    assert not errors()
    (entry,) = tmp_path.glob("*tanh*-cache")
    entry.write_bytes(entry.read_bytes()[:20])
    assert not errors()
    assert entry.stat().st_size > 200
