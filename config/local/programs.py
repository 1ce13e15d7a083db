"""Installs the servers' programs, once for all homes."""

import os
import subprocess
import sys
from pathlib import Path

from django.core.management import CommandError
from filelock import FileLock

# The folder names the major versions, because a data folder opens only with the one that made it.
PACKAGES = ("postgresql 17.*", "redis-server 8.*", "mongodb 8.0.*")
FOLDER = "postgresql17-redis8-mongodb8.0"


def installed_programs(cache: Path) -> Path:
    """The folder that holds postgres, redis-server, mongod and their tools."""
    prefix = cache / FOLDER
    complete = prefix / ".complete"
    if not complete.exists():
        umask = os.umask(0o022)  # Under root, another account runs these programs.
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with FileLock(cache / "install.lock"):
                if not complete.exists():
                    print(f"Downloading PostgreSQL, Redis and MongoDB into {cache} ...", file=sys.stderr)
                    _download(prefix, cache)
                    complete.touch()
        except OSError as error:
            raise CommandError(
                f"Could not install the servers from conda-forge into {cache}: "
                f"{' '.join(str(error).split()).rstrip('.')}. Check the network (HTTPS_PROXY is honoured) "
                "and that folder (JOBMILL_CACHE), then run the command again. "
                "Or set DATABASE_URL and REDIS_URL to use servers of your own."
            ) from error
        finally:
            os.umask(umask)
    return prefix / "bin"


def _download(prefix: Path, cache: Path) -> None:
    command = [sys.executable, "-P", str(Path(__file__).with_name("download.py")), str(prefix), str(cache)]
    done = subprocess.run([*command, *PACKAGES], capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise OSError(done.stderr or f"the download ended with code {done.returncode}")
