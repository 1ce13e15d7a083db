from subprocess import CalledProcessError

import pytest

from tests.releases.history import RELEASES, unpack


@pytest.fixture(scope="session", params=RELEASES, ids=lambda commit: commit[:7])
def release(request, tmp_path_factory):
    """The folder that holds a release's source."""
    try:
        return unpack(request.param, tmp_path_factory.mktemp("release"))
    except CalledProcessError:
        pytest.skip("This copy of Jobmill lacks its git history.")
