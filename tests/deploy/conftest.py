import shutil
import subprocess

import pytest

from tests.harness import ROOT


@pytest.fixture
def program():
    """Finds an outside program, or skips the test and says why."""
    return lambda name: shutil.which(name) or pytest.skip(f"{name} is not installed")


@pytest.fixture
def tool(program):
    """Runs an outside program in the checkout, and gives its output."""

    def run(name, *arguments, **options):
        done = subprocess.run(
            [program(name), *arguments], cwd=ROOT, capture_output=True, text=True, **options
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run
