"""Runs the faults at full size on throwaway servers, and prints a line for each."""

import logging
import os
import sys
import tempfile
import traceback
from argparse import ArgumentParser
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import django
from django.core.management import call_command

LINE = "{:<32}{:>10}{:>6}{:>11}{:>9}  {}"


def main() -> int:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    logging.disable(logging.WARNING)  # This process warns of the outages that it causes.
    from scheduler.broker.redis_client import client
    from tests.faults.scenarios.catalogue import FAULTS, PROMISED_SECONDS
    from tests.faults.scenarios.rig import Rig
    from tests.harness import Jobmill, server_urls, throwaway_servers

    by_name = {fault.__name__: fault for fault in FAULTS}
    parser = ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="FAULT", help=f"any of {', '.join(by_name)}")
    names = parser.parse_args().names or list(by_name)
    if unknown := set(names) - set(by_name):
        parser.error(f"there is no fault {unknown.pop()}; --help lists them")

    failures = 0
    with throwaway_servers() as servers:
        call_command("migrate", verbosity=0)
        print(LINE.format("fault", "tasks", "lost", "run twice", "seconds", "until"))
        for name in names:
            call_command("flush", interactive=False, verbosity=0)
            client().flushall()
            logs = StringIO()
            try:
                with (
                    tempfile.TemporaryDirectory() as folder,
                    redirect_stdout(logs),
                    Jobmill(Path(folder), **server_urls()) as jobmill,
                ):
                    report = by_name[name](Rig(jobmill, servers, full=True))
                figures = (f"{report.tasks:,}", report.lost, report.run_twice, f"{report.seconds:.1f}")
                print(LINE.format(name, *figures, report.until), flush=True)
                assert not report.lost, "tasks were lost"
                assert report.seconds <= PROMISED_SECONDS.get(by_name[name], report.seconds), (
                    "it was too slow"
                )
            except AssertionError:
                failures += 1
                print(f"{name} FAILED\n{traceback.format_exc()}{logs.getvalue()}", file=sys.stderr)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
