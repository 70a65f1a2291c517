"""The tests need the package installed, and the command line at $ISOKEX or on PATH."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture
def cli(tmp_path):
    """Runs the command line in a new directory, and gives its output."""
    program = os.environ.get("ISOKEX") or shutil.which("isokex")
    if not program:
        pytest.skip("the isokex command is neither at $ISOKEX nor on PATH")

    def run(line, input=""):
        command = [program, "--allow-broken", *line.split()]
        return subprocess.check_output(command, cwd=tmp_path, input=input, text=True)

    return run


@pytest.fixture
def fixtures():
    return ROOT / "crates/cli/tests/fixtures"
