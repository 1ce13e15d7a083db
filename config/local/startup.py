"""What happens before a command runs: the home, the embedded servers and the schema."""

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from config import env
from config.local import servers
from config.local.home import Home
from config.local.server import Server

# These must work on a schema that is missing or behind.
SCHEMA_COMMANDS = {"dbshell", "migrate", "restore", "showmigrations", "sqlmigrate"}


def home() -> Home:
    return Home(settings.JOBMILL_HOME)


def embedded_servers(*, with_mongodb: bool = True, with_redis: bool = True) -> list[Server]:
    kinds: list[type[Server]] = [servers.PostgreSQL]
    if with_redis:
        kinds.append(servers.Redis)
    if with_mongodb:
        kinds.append(servers.MongoDB)
    return [kind(home(), settings.JOBMILL_CACHE) for kind in kinds]


def needed_servers(*, with_mongodb: bool = True) -> list[Server]:
    """The embedded servers that the settings do not replace or switch off."""
    if not settings.EMBEDDED:
        return []
    with_mongodb = with_mongodb and settings.EMBEDDED_MONGODB
    return embedded_servers(with_mongodb=with_mongodb, with_redis=settings.EMBEDDED_REDIS)


def ensure_secret_key() -> None:
    if not env.text("SECRET_KEY") and not home().stored_secret_key():
        home().create()
        settings.SECRET_KEY = home().create_secret_key()


def prepare(command: str, *, with_mongodb: bool) -> None:
    ensure_secret_key()
    if settings.EMBEDDED or command == "up":
        home().create()
        with servers.home_lock(home()):
            if settings.EMBEDDED:
                servers.start(needed_servers(with_mongodb=with_mongodb))
            if command not in SCHEMA_COMMANDS:
                migrate_if_behind()
    elif command not in SCHEMA_COMMANDS and _schema_is_behind():
        raise CommandError("The database's schema is behind this version. Run `jobmill migrate` first.")


def migrate_if_behind() -> None:
    if _schema_is_behind():
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _schema_is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
