"""Installs the servers' programs, once for all homes."""

import os
import subprocess
import sys
from pathlib import Path

from django.core.management import CommandError
from filelock import FileLock

# A folder's name has the major versions, because a data folder opens only with the one that made it.
PACKAGES = ("postgresql 17.*", "redis-server 8.*", "mongodb 8.0.*")
# MongoDB is installed apart, and only when it is first started. Some systems have no build of it.
_CORE = ("postgresql17-redis8", "PostgreSQL and Redis", PACKAGES[:2])
_MONGODB = ("mongodb8.0", "MongoDB", PACKAGES[2:])
# Earlier releases put all three here, and a cache that has them needs no download.
FOLDER = "postgresql17-redis8-mongodb8.0"


def installed_programs(cache: Path, program: str = "postgres") -> Path:
    """The folder that holds this program and its tools. That of postgres holds redis-server too."""
    is_mongodb = program.startswith("mongo")
    folder, names, packages = _MONGODB if is_mongodb else _CORE
    prefix = cache / (FOLDER if (cache / FOLDER / ".complete").exists() else folder)
    complete = prefix / ".complete"
    if not complete.exists():
        umask = os.umask(0o022)  # Under root, another account runs these programs.
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with FileLock(cache / "install.lock"):
                if not complete.exists():
                    print(f"Downloading {names} into {cache} ...", file=sys.stderr)
                    _download(prefix, cache, packages)
                    complete.touch()
        except OSError as error:
            own_servers = (
                "MONGODB_URI to off, or to a server"
                if is_mongodb
                else "DATABASE_URL and REDIS_URL to use servers"
            )
            raise CommandError(
                f"Could not install {names} from conda-forge into {cache}: "
                f"{' '.join(str(error).split()).rstrip('.')}. Check the network (HTTPS_PROXY is honoured) "
                "and that folder (JOBMILL_CACHE), then run the command again. "
                f"Or set {own_servers} of your own."
            ) from error
        finally:
            os.umask(umask)
    return prefix / "bin"


def _download(prefix: Path, cache: Path, packages: tuple[str, ...]) -> None:
    command = [sys.executable, "-P", str(Path(__file__).with_name("download.py")), str(prefix), str(cache)]
    done = subprocess.run([*command, *packages], capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise OSError(done.stderr or f"the download ended with code {done.returncode}")
