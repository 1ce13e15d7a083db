"""The source of each release, taken from the git history."""

import subprocess

import pytest

from tests.harness import ROOT

RELEASES = ["ea8a4cbf4a8076338b84a6874051d50bad9e6c34"]


@pytest.fixture(scope="session", params=RELEASES, ids=lambda commit: commit[:7])
def release(request, tmp_path_factory):
    """The folder that holds the release."""
    archive = subprocess.run(["git", "archive", request.param], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("This copy of Jobmill lacks its git history.")
    folder = tmp_path_factory.mktemp("release")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    return folder
