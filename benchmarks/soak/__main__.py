"""Runs many tasks, with imports, deliveries and pushes beside them, while workers and servers break.

Then checks that nothing was lost, that the mirror is equal and that no table keeps growing.
"""

import logging
import os
import signal
import sys
import tempfile
from argparse import ArgumentParser
from contextlib import redirect_stdout
from pathlib import Path

import django
from django.core.management import call_command


def main() -> int:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    logging.disable(logging.WARNING)  # This process warns of the outages that it causes.
    from importer.feeds.models import Feed
    from scheduler.process.console import positive_int
    from tests.faults.scenarios.rig import Rig
    from tests.faults.soak.laps import soak
    from tests.harness import Jobmill, server_urls, throwaway_servers

    parser = ArgumentParser(prog="python -m benchmarks.soak", description=__doc__)
    parser.add_argument("--tasks", type=positive_int, default=1_000_000, help="how many (%(default)s)")
    parser.add_argument("--minutes", type=positive_int, default=60, help="fail after this long (%(default)s)")
    parser.add_argument("--log", type=Path, default=os.devnull, help="a file for the workers' output")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the servers are stopped.

    screen = sys.stdout
    with (
        options.log.open("w") as log,
        throwaway_servers() as servers,
        tempfile.TemporaryDirectory() as folder,
        redirect_stdout(log),
        Jobmill(Path(folder), **server_urls()) as jobmill,
    ):
        call_command("migrate", verbosity=0)
        Feed.objects.all().delete()
        problems = soak(Rig(jobmill, servers, full=True), options.tasks, options.minutes * 60, screen)
    print(
        *(f"FAILED: {problem}" for problem in problems), sep="\n", file=sys.stderr, end="\n" * bool(problems)
    )
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
