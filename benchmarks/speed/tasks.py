"""Running tasks."""

import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from statistics import median, quantiles

import psutil

from benchmarks.speed.contenders.jobmill_actor import task
from benchmarks.speed.contenders.task import LEDGER
from benchmarks.speed.stage import Stage, table, wait_until
from config.local import startup
from scheduler.models import Task, Worker
from scheduler.store.sql import fetch

SLOW_PEERS = ("dramatiq_admin", "celery_results", "procrastinate_queue")
PEERS = (*SLOW_PEERS, "pgqueuer_queue", "dramatiq_bare")
THREADS = 8


def throughput(stage: Stage) -> None:
    """30,000 waiting no-op tasks (3,000 for the slower peers), worked off by 2 processes of 8 threads"""
    runs = defaultdict(list)
    for _ in range(stage.runs):
        for contender in stage.contenders((*PEERS, "pgqueuer_hundreds")):
            count = 3_000 if contender in SLOW_PEERS else 30_000
            _prepare(stage, contender)
            stage.measure(stage.command(contender, "fill", count, 0))
            runs[contender].append(_work_off(stage, contender, count))
    medians = {name: [median(each) for each in zip(*runs[name], strict=True)] for name in runs}
    table(
        ("contender", "tasks a second", "Jobmill's lead", "workers' CPU µs a task", "servers'"),
        (
            (name, f"{rate:,.0f}", f"{medians['jobmill'][0] / rate:.2f}x", f"{own:.0f}", f"{servers:.0f}")
            for name, (rate, own, servers) in medians.items()
        ),
    )


def full_table(stage: Stage, backlog: int = 1_000_000) -> None:
    """the rate over 30,000 no-op tasks: on an empty table, with 1,000,000 waiting, and after those have run"""
    sample = 30_000
    empty = []
    for _ in range(stage.runs):
        _prepare(stage, "jobmill")
        _fill_by_copying(sample)
        empty.append(_work_off(stage, "jobmill", sample)[0])
    rates = {"an empty table": median(empty)}

    _prepare(stage, "jobmill")
    _fill_by_copying(backlog)
    rates[f"all of {backlog:,}"] = _work_off(stage, "jobmill", backlog)[0]
    rates["the first of those"] = _rate(_ledger(stage, backlog)[:sample])
    (stage.folder / LEDGER).write_text("")
    _fill_by_copying(sample)
    rates["after they have run"] = _work_off(stage, "jobmill", sample)[0]
    table(
        ("with", "tasks a second", "of an empty table's"),
        ((name, f"{each:,.0f}", f"{each / rates['an empty table']:.0%}") for name, each in rates.items()),
    )


def latency(stage: Stage) -> None:
    """milliseconds from a send to the task's start, on idle workers"""
    count, warm_up = 60, 12
    rows = []
    for contender in stage.contenders(PEERS):
        _prepare(stage, contender)
        with stage.running([stage.command(contender, "work", THREADS)] * 2):
            stage.measure(stage.command(contender, "trickle", warm_up + count))
            waits = [1000 * (started - sent) for started, sent in _ledger(stage, warm_up + count)[warm_up:]]
        rows.append((contender, f"{median(waits):.1f}", f"{quantiles(waits, n=20)[-1]:.1f}"))
    table(("contender", "median", "95th percentile"), rows)


def rescue(stage: Stage) -> None:
    """seconds from a kill -9 until the last of the dead process's tasks runs again"""
    rows = []
    for killed, is_supervised in (("a worker that leads", False), ("a supervisor's child", True)):
        seconds = [_seconds_to_rescue(stage, is_supervised) for _ in range(stage.runs)]
        rows.append((killed, f"{median(seconds):.1f}", f"{max(seconds):.1f}"))
    table(("killed", "median", "longest"), rows)


def scaling(stage: Stage) -> None:
    """tasks that each wait 1 s"""
    rows = []
    for count, setups in ((1_000, ((1, 8), (3, 8))), (48, ((1, 1), (1, 8)))):
        seconds = []
        for workers, threads in setups:
            _prepare(stage, "jobmill")
            stage.measure(stage.command("jobmill", "fill", count, 1))
            with stage.running([stage.command("jobmill", "work", threads)] * workers):
                starts = _ledger(stage, count)
            seconds.append(starts[-1][0] + 1 - starts[0][0])
            rows.append((count, workers, threads, f"{seconds[-1]:.1f}", f"{seconds[0] / seconds[-1]:.2f}x"))
    table(("tasks", "workers", "threads", "seconds", "speed"), rows)


def _prepare(stage: Stage, contender: str) -> None:
    stage.reset()
    (stage.folder / LEDGER).write_text("")
    stage.measure(stage.command(contender, "install"))


def _fill_by_copying(count: int) -> None:
    """One real send, copied in the database under new ids. Sending a million would outlast running them."""
    sql = """
        INSERT INTO scheduler_task (id, actor, queue, state, run_at, encoded_message)
        SELECT copy, actor, queue, state, clock_timestamp(), replace(encoded_message, id::text, copy::text)
        FROM scheduler_task, (SELECT gen_random_uuid() AS copy FROM generate_series(2, %(count)s)) AS copies
        WHERE id = %(id)s"""
    fetch(sql, count=count, id=task.send(0).message_id)


def _work_off(stage: Stage, contender: str, count: int) -> tuple[float, float, float]:
    """Tasks a second, and the microseconds of processor time that one cost the workers and the servers."""
    with stage.running([stage.command(contender, "work", THREADS)] * 2):
        started_before = _wait_for_starts(stage, count // 10)
        before = _cpu_microseconds()
        _wait_for_starts(stage, count)
        used, tasks = _cpu_microseconds() - before, max(1, count - started_before)
    return _rate(_ledger(stage, count)), used["workers"] / tasks, used["servers"] / tasks


def _rate(ledger: Sequence[tuple[float, float]]) -> float:
    """The first tenth is left out, since one worker is ready before the other."""
    steady = ledger[len(ledger) // 10 :]
    return (len(steady) - 1) / (steady[-1][0] - steady[0][0])


def _cpu_microseconds() -> Counter[str]:
    roots = [each.pidfile.process() for each in startup.embedded_servers()]
    servers = {process for root in roots if root for process in (root, *root.children())}
    used: Counter[str] = Counter()
    for process in {*servers, *psutil.Process().children(recursive=True)}:
        with suppress(psutil.NoSuchProcess):
            used["servers" if process in servers else "workers"] += round(1e6 * sum(process.cpu_times()[:4]))
    return used


def _seconds_to_rescue(stage: Stage, is_supervised: bool) -> float:
    _prepare(stage, "jobmill")
    if is_supervised:
        stage.jobmill.start("rundramatiq", "--processes", 2, "--threads", THREADS)
        wait_until(lambda: Worker.objects.count() == 2)
    else:
        stage.jobmill.worker("--threads", THREADS)
    for _ in range(THREADS):
        task.send(0, 600)
    _wait_for_starts(stage, THREADS)
    if not is_supervised:
        stage.jobmill.worker("--threads", THREADS)
        wait_until(lambda: Worker.objects.count() == 2)
    # A worker that has only just started rescues nothing, in case an outage has just ended.
    time.sleep(6)
    running = Task.objects.filter(actor=task.actor_name).values_list("worker", flat=True)
    [(victim, held)] = Counter(running).most_common(1)
    psutil.Process(Worker.objects.get(name=victim).pid).kill()
    killed_at = time.time()
    return _ledger(stage, THREADS + held)[-1][0] - killed_at


def _wait_for_starts(stage: Stage, count: int) -> int:
    """It reads each line once, so that watching a million takes nothing from the workers."""
    lines = 0
    with (stage.folder / LEDGER).open("rb") as ledger:

        def has_enough() -> bool:
            nonlocal lines
            lines += ledger.read().count(b"\n")
            return lines >= count

        wait_until(has_enough)
    return lines


def _ledger(stage: Stage, count: int) -> list[tuple[float, float]]:
    """When each task started and when it was sent, once so many have started."""
    _wait_for_starts(stage, count)
    lines = map(str.split, (stage.folder / LEDGER).read_text().splitlines())
    return sorted((float(started), float(sent)) for started, sent in lines)
