"""What the stand-ins share: a board of numbered jobs, served two at a time whatever size is asked for."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field

from tests.feedserver import FeedServer, Reply

PAGE = 2
STAND_INS = {}


@dataclass(frozen=True)
class StandIn:
    platform: str
    # Sets up a board's routes, and returns the path of the address that a user would give.
    build: Callable
    # How many requests list five jobs, with any that only open a session.
    requests: int
    # Fields of the first job's listing. "{site}" stands for the server's own address.
    first: dict


def stand_in(platform, requests, **first):
    def register(build):
        STAND_INS[build.__name__] = StandIn(platform, build, requests, first)
        return build

    return register


@dataclass
class Board:
    server: FeedServer
    size: int = 5
    # The jobs past this many are counted in the total, but never served.
    served: int | None = None
    # What was answered, in order.
    lists: list = field(default_factory=list)
    details: list = field(default_factory=list)

    @property
    def jobs(self):
        return list(range(1, self.size + 1))[: self.served]

    @property
    def pages(self):
        return -(-self.size // PAGE)

    def after(self, offset):
        return self.jobs[int(offset) : int(offset) + PAGE]

    def page(self, number):
        """Pages are counted from 1."""
        return self.after((int(number) - 1) * PAGE)

    def list(self, path, answer, method="GET", when=lambda request: True):
        self._route(path, answer, method, when, self.lists)

    def detail(self, path, answer, when=lambda request: True):
        """`path` has a place for the job's number, and `answer` takes the number."""
        for job in self.jobs:
            self._route(path.format(job), lambda request, job=job: answer(job), "GET", when, self.details)

    def _route(self, path, answer, method, when, log):
        def reply(request):
            if request.method != method or not when(request):
                return Reply(status=400)
            content = answer(request) if callable(answer) else answer
            if isinstance(content, Reply):
                return content
            log.append(content if isinstance(content, str) else json.dumps(content))
            return log[-1]

        self.server.serve(path, reply)


def body(request):
    return json.loads(request.body)


def title(job):
    return f"Baker {job}"


def text(job):
    return f"<p>Bake loaf {job}.</p>"


def page(content, head=""):
    return f"<!DOCTYPE html><html><head>{head}</head><body>{content}</body></html>"


def posting(job, **more):
    return {"@type": "JobPosting", "title": title(job), "description": text(job), **more}


def json_ld(job, **more):
    return f'<script type="application/ld+json">{json.dumps(posting(job, **more))}</script>'
