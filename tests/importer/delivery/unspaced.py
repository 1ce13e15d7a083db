"""As an actor module, it stops a worker from spreading the quota over hours, so that workers race for it."""

from datetime import timedelta

from scheduler.periodic import pacing

pacing._gap = lambda *arguments: timedelta()
