"""The `jobmill` command: Django's, with the servers made ready and failures told in one line."""

import gc
import io
import logging.config
import os
import sys
from pathlib import Path

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line, get_commands, load_command_class
from django.db import InterfaceError, OperationalError

from config.help import overview
from scheduler.process.supervisor import is_supervised

# These use no server, or look after the servers themselves.
SELF_SUFFICIENT = {"check", "diffsettings", "down", "makemigrations", "sendtestemail", "up"}
# These use no model, and loading the apps would take longer than all of their work.
NEED_NO_APPS = {"platforms", "preview_feed"}
USE_MONGODB = {"mirror", "rundramatiq"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    # For the user's actor modules. Last, so that a config.py of theirs cannot hide this package.
    sys.path.append(str(Path.cwd()))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal may lack a feed's characters.
    try:
        _run(sys.argv)
        sys.stdout.flush()
    except (CommandError, ImproperlyConfigured) as error:
        sys.exit(f"Error: {error}")
    except (InterfaceError, OperationalError) as error:
        sys.exit(f"Error: {_database_failure(error)}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would fail again when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)


def _run(argv: list[str]) -> None:
    command = argv[1] if len(argv) > 1 else "help"
    if len(argv) <= 2 and command in ("help", "--help", "-h"):
        print(overview())
        return
    if command in NEED_NO_APPS:
        logging.config.dictConfig(settings.LOGGING)
        load_command_class("importer.feeds", command).run_from_argv(argv)
        return

    # Python's default has it search for garbage all through the start, and after every few items of an import.
    gc.set_threshold(50_000)
    wants_help = bool({"-h", "--help"} & set(argv))
    if command == "import_feed" and not wants_help and settings.IMPORT_HELPER:
        from importer.feeds.importing import helper_process

        helper_process.start_early()
    from config.local import startup

    django.setup()
    gc.freeze()
    if command in get_commands() and not wants_help and not is_supervised():
        if command == "check":
            startup.ensure_secret_key()
        elif command not in SELF_SUFFICIENT:
            startup.prepare(command, with_mongodb=command in USE_MONGODB)
    execute_from_command_line(argv)


def _database_failure(error: Exception) -> str:
    server = "The embedded PostgreSQL" if settings.EMBEDDED else "PostgreSQL (DATABASE_URL)"
    return f"{server} failed: {' '.join(str(error).split())}"
