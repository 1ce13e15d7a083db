"""A command or the web server may have other settings than the workers, whose settings decide what happens."""

from dataclasses import asdict, replace

from importer.delivery.environment import Environment
from importer.delivery.models import DEFAULT_TARGET, Gate, Target, WorkerSettings
from importer.delivery.pace import gate, threads
from scheduler.models import PausedQueue


def record_own_settings() -> None:
    """Call in a worker that sends. The address is stored without its keys."""
    environment = asdict(replace(Environment.own(), url=DEFAULT_TARGET.shown_address))
    if not WorkerSettings.objects.filter(environment=environment).exists():
        WorkerSettings.objects.update_or_create(id=True, defaults={"environment": environment})


def as_they_see(name: str) -> Target:
    """The target under the workers' settings or, while none of them runs, under this process's own."""
    target = Target.objects.named(name)
    if threads.workers_threads() and (recorded := WorkerSettings.objects.first()):
        target.workers_environment = Environment(**recorded.environment)
    return target


def gate_as_they_see(name: str) -> Gate:
    target = as_they_see(name)
    state = gate.peek(name)
    state.target = target
    state.paused |= PausedQueue.objects.filter(name=threads.QUEUE).exists()
    return state
