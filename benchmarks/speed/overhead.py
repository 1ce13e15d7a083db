"""What Jobmill costs when it has little or nothing to do."""

import time
from collections import Counter
from statistics import median

import psutil

from benchmarks.speed.stage import Stage, table, wait_until
from tests.filled.feed import write_feed
from tests.harness import Jobmill, free_port


def idle(stage: Stage) -> None:
    """`jobmill up` with its three servers and nothing to do, over two minutes"""
    seconds = 120
    with Jobmill(stage.folder, JOBMILL_ACTOR_MODULES="", MONGODB_URI="") as jobmill:
        up = jobmill.start("up", "--port", free_port())
        try:
            wait_until(lambda: "Imported" in up.output())
            time.sleep(30)
            before = _cpu_centiseconds(psutil.Process(up.pid))
            time.sleep(seconds)
            used = _cpu_centiseconds(psutil.Process(up.pid)) - before
        finally:
            jobmill.run("down")
            jobmill.started.clear()
            up.wait()
    used["all"] = used.total()
    table(("program", "% of a core"), ((name, f"{cpu / seconds:.2f}") for name, cpu in used.items()))


def start_up(stage: Stage) -> None:
    """seconds for a whole command"""
    write_feed(stage.folder / "small.xml", 20)
    rows = []
    for arguments in (["--help"], ["preview_feed", "small.xml"]):
        seconds = []
        for _ in range(3 * stage.runs):
            started = time.monotonic()
            stage.jobmill.run(*arguments)
            seconds.append(time.monotonic() - started)
        rows.append((" ".join(arguments), f"{median(seconds):.2f}"))
    table(("jobmill", "seconds"), rows)


def _cpu_centiseconds(up: psutil.Process) -> Counter[str]:
    """By program. A process that has ended counts in its parent's children's times."""
    used: Counter[str] = Counter()
    for process in [up, *up.children(recursive=True)]:
        used[process.name()] += round(100 * sum(process.cpu_times()[:4]))
    return used
