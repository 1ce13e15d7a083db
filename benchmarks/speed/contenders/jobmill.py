"""Jobmill, with its default settings."""

import django
from django.core.management import call_command

from benchmarks.speed.contenders.task import drive

if __name__ == "__main__":
    django.setup()
    from benchmarks.speed.contenders.jobmill_actor import task

    drive(send=task.send, work=lambda threads: call_command("rundramatiq", child=True, threads=threads))
