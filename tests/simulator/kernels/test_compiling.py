import os
import shutil
import subprocess
import sys
from pathlib import Path

import simulator

HELPER = "from simulator.kernels.compiling import step\n\n@step\ndef helper():\n    return {}\n"
CALLER = """
from simulator.helper import helper
from simulator.kernels.compiling import loop

@loop
def caller():
    return helper()

print(caller(), len(caller.stats.cache_hits))
"""


def test_a_kernel_is_cached_until_a_helper_in_another_file_changes(tmp_path):
    package = tmp_path / "simulator"
    shutil.copytree(Path(simulator.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "caller.py").write_text(CALLER)

    def value_and_cache_hits(returned):
        (package / "helper.py").write_text(HELPER.format(returned))
        command = [sys.executable, "-B", "-m", "simulator.caller"]
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    assert [value_and_cache_hits(returned) for returned in (1, 1, 2)] == [["1", "0"], ["1", "1"], ["2", "0"]]
