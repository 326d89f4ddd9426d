import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
def test_damaged_input_gives_a_result_or_one_clear_line():
    command = [sys.executable, Path(__file__).with_name("fuzz.py"), "60"]

    run = subprocess.run(command, capture_output=True, text=True)

    assert (run.stdout, run.returncode) == ("", 0), run.stderr
