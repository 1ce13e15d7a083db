"""Earlier releases, taken from the git history and run as users ran them."""

import subprocess

from tests.harness import ROOT, Jobmill

RELEASES = ["ea8a4cbf4a8076338b84a6874051d50bad9e6c34"]
# An editable install would supply today's modules wherever the release has none of that name.
_WITHOUT_TODAYS_CODE = """import sys
sys.meta_path[:] = [each for each in sys.meta_path if not each.__module__.startswith("__editable__")]
"""


def unpack(commit, folder):
    """Raises CalledProcessError if this copy of Jobmill lacks its history."""
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True)
    folder.mkdir(exist_ok=True)
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    (folder / "sitecustomize.py").write_text(_WITHOUT_TODAYS_CODE)
    return folder


class Released(Jobmill):
    """The `jobmill` command of the release in the folder `source`."""

    def __init__(self, source, folder, **env):
        super().__init__(folder, **env | {"PYTHONPATH": str(source)})
        self.manage = str(source / "manage.py")

    def _invocation(self, arguments, env):
        invocation = super()._invocation(arguments, env)
        invocation["args"][1] = self.manage
        return invocation
