"""A channel that is pushed while its listings change and everything around it breaks."""

import random
import socket
import time
from collections import Counter
from contextlib import suppress

from importer.delivery import actors
from importer.delivery.models import Delivery, Status
from importer.delivery.targets import operations
from importer.listings.corrections import set_hidden
from importer.publish.channels.models import Channel
from importer.publish.push.actors import check_pushes
from importer.publish.push.models import Entry
from tests.faults.scenarios.outages import crashed
from tests.faults.scenarios.rig import Report, Rig
from tests.feedserver import FeedServer, Raw, Reply
from tests.importer.publish.push.partner import SECRET, Partner, holdings
from tests.listings import store


def push_through_faults(rig: Rig) -> Report:
    """A worker is killed in a request, the partner fails in each way, and both servers crash.

    Meanwhile a second target accepts connections and never answers. The report counts listings as tasks:
    one is lost if the partner's copy differs from the channel's, and an event that came twice has run twice.
    """
    rig.jobmill.env |= {"RETRY_DELAY_SECONDS": "0.2", "API_TIMEOUT_SECONDS": "5"}
    dice, size = random.Random(0), rig.scaled(quick=12, full=500)
    channel = Channel.objects.create(name="cooks", where="title:cook")
    ticks: list[float] = []

    def change(count: int) -> None:
        for _ in range(count):
            title = f"{dice.choice(['Cook', 'Cook', 'Cook', 'Baker'])} {dice.random()}"
            set_hidden([store(title, key=str(dice.randrange(size))).pk], dice.random() < 0.15)

    def tick() -> None:
        """What the scheduler would send within the minute."""
        ticks.append(time.time())
        check_pushes.send()
        actors.process_pending_files.send()

    with FeedServer() as server, socket.create_server(("127.0.0.1", 0)) as silent:
        partner = Partner(server)
        change(size)
        pace = {"max_per_minute": "6000"}
        operations.add("partner", url=partner.url, channel="cooks", secret=SECRET, pace=pace)
        operations.add("dead", url=f"http://127.0.0.1:{silent.getsockname()[1]}", channel="cooks", pace=pace)

        partner.fail_with(Reply(delay=60), applying=True)
        [victim] = rig.workers(1)
        rig.until(lambda: partner.ids)
        victim.kill_all()
        faults = [None] * 6 + [(Reply(status=503), False), (Reply(status=500), True), (Raw(), True)]
        answers = random.Random(1)
        partner.fault = lambda event: answers.choice(faults)
        rig.workers(1)
        for broken in (rig.redis, rig.postgresql):
            heard = len(partner.ids)
            change(size // 2)
            store(f"Cook {heard}", key=f"new {heard}")
            tick()
            rig.until(lambda: partner.ids[heard:])  # noqa: B023 (it is called before the next round)
            with crashed(broken):
                pass
        change(size // 2)
        partner.fail_with(None)
        recovered_at = time.time()

        def is_settled() -> bool:
            if time.time() > ticks[-1] + rig.scaled(quick=2, full=60):
                tick()
            undelivered = Delivery.objects.of("partner").exclude(status=Status.PROCESSED)
            due = Entry.objects.filter(target="partner", due__isnull=False)
            return not (undelivered.exists() or due.exists()) and partner.held == holdings(channel)

        tick()
        with suppress(AssertionError):
            rig.until(is_settled)
        seconds, wanted = time.time() - recovered_at, holdings(channel)
    listings = wanted.keys() | partner.held.keys()
    lost = sum(wanted.get(pk) != partner.held.get(pk) for pk in listings)
    repeated = sum(times > 1 for times in Counter(partner.ids).values())
    return Report(len(listings), lost, repeated, seconds, "the partner holds what the channel holds")
