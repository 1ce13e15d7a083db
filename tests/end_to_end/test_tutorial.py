"""Runs docs/tutorial.md: each command of its console blocks, with the output that the page shows."""

import re
import shlex
import subprocess
import sys
from datetime import UTC, datetime
from functools import partial

from config.local.web import is_listening
from tests.harness import ROOT, Process, eventually, free_port

# These only look, so they are repeated until the workers have caught up.
LOOKING = ("curl", "jobmill delivery status")


def steps(page):
    """Each command with the lines under it. A text block is what the partner prints, and has no command."""
    for kind, block in re.findall(r"```(console|text)\n(.*?)```", page, re.DOTALL):
        if kind == "text":
            yield None, block.splitlines()
        for command, output in re.findall(r"^\$ (.*)\n((?:(?!\$ ).+\n)*)", block, re.MULTILINE):
            yield command, output.splitlines()


def test_three_feeds_become_a_public_feed_and_a_paced_push(jobmill, tmp_path):
    web, hook = free_port(), free_port()
    ports = {"8000": str(web), "9000": str(hook)}
    page = re.sub("8000|9000", lambda port: ports[port[0]], (ROOT / "docs/tutorial.md").read_text())
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    # The page counts on much of the day being left, so it is about noon in this zone.
    jobmill.env |= {"SCHEDULER_TIMEZONE": f"Etc/GMT{datetime.now(UTC).hour - 12:+}", "WORKER_PROCESSES": "1"}
    told, partner_log = [], tmp_path / "partner.log"

    def shows(command, expected):
        if command.startswith("curl"):
            return (
                subprocess.run(command, shell=True, capture_output=True, text=True).stdout.splitlines()
                == expected
            )
        lines = jobmill.run(*shlex.split(command)[1:]).stdout.splitlines()
        return set(expected) <= {" ".join(line.split()) for line in lines}

    for command, expected in steps(page):
        if command is None:
            told.extend(expected)
            eventually(lambda: partner_log.read_text().splitlines() == told, 120)
        elif command.startswith("jobmill up"):
            up = jobmill.start(*shlex.split(command)[1:])
            eventually(lambda: expected[0] in up.output(), 180)  # noqa: B023 (it is called at once)
        elif command.startswith("python"):
            with partner_log.open("wb") as log:
                partner = Process([sys.executable, *shlex.split(command)[1:]], cwd=tmp_path, stdout=log)
            partner.log = partner_log
            jobmill.started.append(partner)
            eventually(partial(is_listening, "127.0.0.1", hook))
        elif command.startswith(LOOKING):
            eventually(partial(shows, command, expected), 120)
        else:
            assert shows(command, expected), command
    assert len(told) == 4
    (status,) = jobmill.json("status")
    assert (status["listings"]["active"], status["tasks"]["failed"]) == (8, 0)
