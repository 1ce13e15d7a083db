"""The folders of one installation, and who may use them."""

import hashlib
import os
import pwd
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import platformdirs
from django.core.exceptions import ImproperlyConfigured

from config.local.pidfile import PidFile

# A socket's whole path may have about 100 bytes.
LONGEST_SOCKET_FOLDER = 80


def is_root() -> bool:
    return os.geteuid() == 0


def default_home() -> Path:
    return Path("/var/lib/jobmill") if is_root() else platformdirs.user_data_path("jobmill")


def default_cache() -> Path:
    return Path("/var/cache/jobmill") if is_root() else platformdirs.user_cache_path("jobmill")


def server_account() -> pwd.struct_passwd | None:
    """Who runs the servers in root's place, since PostgreSQL refuses to run as root."""
    if not is_root():
        return None
    with suppress(KeyError):
        return pwd.getpwnam("jobmill")
    return pwd.getpwnam("nobody")


def make_server_folder(path: Path) -> None:
    """Create a folder that only the servers can enter. It may be in /tmp, so trust none found there."""
    account = server_account()
    with suppress(FileExistsError):
        path.mkdir(mode=0o700)
    if path.is_symlink() or path.stat().st_uid not in (os.geteuid(), account and account.pw_uid):
        raise ImproperlyConfigured(f"{path} belongs to another user. Run as that user, or remove it.")
    path.chmod(0o700)
    if account:
        os.chown(path, account.pw_uid, account.pw_gid)


@dataclass(frozen=True)
class Home:
    path: Path

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    @property
    def run(self) -> Path:
        """Locks and process ids."""
        return self.path / "run"

    @property
    def up_pidfile(self) -> PidFile:
        return PidFile(self.run / "up.pid")

    @property
    def sockets(self) -> Path:
        inside = self.path / "sockets"
        is_plain = quote(str(inside)) == str(inside)  # Servers read commas and the like as syntax.
        if not is_root() and is_plain and len(str(inside)) <= LONGEST_SOCKET_FOLDER:
            return inside
        # Not TMPDIR, which differs between the shells and services that share this home.
        return Path("/tmp") / f"jobmill-{hashlib.sha256(bytes(self.path)).hexdigest()[:16]}"

    @property
    def database_url(self) -> str:
        return f"postgresql://jobmill@{quote(str(self.sockets), safe='')}:5432/jobmill"

    @property
    def redis_url(self) -> str:
        return f"unix://{self.sockets}/redis.sock"

    @property
    def mongodb_uri(self) -> str:
        return f"mongodb://{quote(f'{self.sockets}/mongodb.sock', safe='')}"

    def create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            if self.path.stat().st_uid == os.geteuid():
                self.path.chmod(0o700)
            for folder in (self.logs, self.run):
                folder.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise ImproperlyConfigured(f"JOBMILL_HOME must be a folder you can write to: {error}") from None

    def stored_secret_key(self) -> str:
        try:
            return (self.path / "secret_key").read_text(encoding="ascii")
        except OSError:
            return ""

    def create_secret_key(self) -> str:
        draft = self.run / f"secret_key.{os.getpid()}"
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_urlsafe(50), encoding="ascii")
        # A link appears whole or not at all, so commands that start together agree on one key.
        with suppress(FileExistsError):
            (self.path / "secret_key").hardlink_to(draft)
        draft.unlink()
        return self.stored_secret_key()
