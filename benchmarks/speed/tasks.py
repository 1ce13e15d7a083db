"""Running tasks."""

from collections import defaultdict
from statistics import median, quantiles

from benchmarks.speed.contenders.jobmill_actor import task
from benchmarks.speed.contenders.task import LEDGER
from benchmarks.speed.stage import Stage, table, wait_until
from scheduler import control
from scheduler.store import queries

PEERS = ("dramatiq_admin", "celery_results", "procrastinate_queue", "pgqueuer_queue", "dramatiq_bare")


def throughput(stage: Stage) -> None:
    """5,000 waiting no-op tasks, worked off by 2 processes of 8 threads"""
    count = 5_000
    rates = defaultdict(list)
    for _ in range(stage.runs):
        for contender in stage.contenders(PEERS):
            # The first tenth is left out, since one worker is ready before the other.
            starts = _work_off(stage, contender, count, workers=2, threads=8)[count // 10 :]
            rates[contender].append((len(starts) - 1) / (starts[-1] - starts[0]))
    medians = {name: median(runs) for name, runs in rates.items()}
    table(
        ("contender", "tasks a second", "Jobmill's lead"),
        ((name, f"{rate:,.0f}", f"{medians['jobmill'] / rate:.2f}x") for name, rate in medians.items()),
    )


def full_table(stage: Stage) -> None:
    """the rate over 30,000 no-op tasks: on an empty table, with 1,000,000 waiting, and after those have run"""
    sample, backlog = 30_000, 1_000_000
    _prepare(stage, "jobmill")
    rates = {}

    def rate(starts: list[float]) -> float:
        starts = starts[len(starts) // 10 :]
        return (len(starts) - 1) / (starts[-1] - starts[0])

    def work_off(count: int) -> list[float]:
        (stage.folder / LEDGER).write_text("")
        for start in range(0, count, sample):
            control.send_many(task.message(0) for _ in range(min(sample, count - start)))
        with stage.running([stage.command("jobmill", "work", 8)] * 2):
            wait_until(lambda: not queries.has_unfinished(task.queue_name))
        return [started for started, _ in _ledger(stage, count)]

    rates["an empty table"] = rate(work_off(sample))
    starts = work_off(backlog)
    rates["1,000,000 waiting"], rates["all of those"] = rate(starts[:sample]), rate(starts)
    rates["after they have run"] = rate(work_off(sample))
    table(
        ("with", "tasks a second", "of an empty table's"),
        ((name, f"{each:,.0f}", f"{each / rates['an empty table']:.0%}") for name, each in rates.items()),
    )


def latency(stage: Stage) -> None:
    """milliseconds from a send to the task's start, on idle workers"""
    count, warm_up = 40, 8
    rows = []
    for contender in stage.contenders(PEERS):
        _prepare(stage, contender)
        with stage.running([stage.command(contender, "work", 8)] * 2):
            stage.measure(stage.command(contender, "trickle", warm_up + count))
            waits = [1000 * (started - sent) for started, sent in _ledger(stage, warm_up + count)[warm_up:]]
        rows.append((contender, f"{median(waits):.1f}", f"{quantiles(waits, n=20)[-1]:.1f}"))
    table(("contender", "median", "95th percentile"), rows)


def scaling(stage: Stage) -> None:
    """tasks that each wait 1 s"""
    rows = []
    for count, setups in ((1_000, ((1, 8), (3, 8))), (48, ((1, 1), (1, 8)))):
        seconds = []
        for workers, threads in setups:
            starts = _work_off(stage, "jobmill", count, workers=workers, threads=threads, wait=1)
            seconds.append(starts[-1] + 1 - starts[0])
            rows.append((count, workers, threads, f"{seconds[-1]:.1f}", f"{seconds[0] / seconds[-1]:.2f}x"))
    table(("tasks", "workers", "threads", "seconds", "speed"), rows)


def _prepare(stage: Stage, contender: str) -> None:
    stage.reset()
    (stage.folder / LEDGER).write_text("")
    stage.measure(stage.command(contender, "install"))


def _work_off(
    stage: Stage, contender: str, count: int, *, workers: int, threads: int, wait: int = 0
) -> list[float]:
    """When each task started."""
    _prepare(stage, contender)
    stage.measure(stage.command(contender, "fill", count, wait))
    with stage.running([stage.command(contender, "work", threads)] * workers):
        return [started for started, _ in _ledger(stage, count)]


def _ledger(stage: Stage, count: int) -> list[tuple[float, float]]:
    path = stage.folder / LEDGER
    wait_until(lambda: path.read_text().count("\n") >= count)
    lines = map(str.split, path.read_text().splitlines())
    return sorted((float(started), float(sent)) for started, sent in lines)
