"""Installs the servers' programs, once for all homes."""

import asyncio
import os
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
                    asyncio.run(_install(prefix, cache))
                    complete.touch()
        except Exception as error:  # rattler's errors share no base class.
            raise CommandError(
                f"Could not install the servers from conda-forge into {cache}: "
                f"{' '.join(str(error).split()).rstrip('.')}. Check the network (HTTPS_PROXY is honoured) "
                "and that folder (JOBMILL_CACHE), then run the command again. "
                "Or set DATABASE_URL and REDIS_URL to use servers of your own."
            ) from error
        finally:
            os.umask(umask)
    return prefix / "bin"


async def _install(prefix: Path, cache: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        PACKAGES,
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=cache / "packages", show_progress=False)
