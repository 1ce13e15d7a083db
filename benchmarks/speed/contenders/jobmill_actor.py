"""The task as a user of Jobmill would declare it."""

import dramatiq

from benchmarks.speed.contenders.task import body

task = dramatiq.actor(body)
