"""Job boards whose listings keep changing, closing and coming back, and the feeds that read them."""

from pathlib import Path

from importer.feeds import operations
from importer.feeds.actors import import_feed
from importer.feeds.models import Feed, ImportTotal
from importer.listings.followers import registry
from importer.listings.models import Listing
from scheduler.models import Task
from scheduler.store.states import UNFINISHED
from tests.feedserver import FeedServer
from tests.filled.feed import listings, write_items

# Of a board's jobs, this share is open. Each edition closes, opens and changes one job in a hundred.
OPEN_SHARE = 0.8
VISITOR = "visitor"


class Boards:
    """The jobs come from a fixed pool, so a table that grows with the editions has a leak."""

    def __init__(self, server: FeedServer, folder: Path, jobs: int) -> None:
        self.server, self.draft = server, folder / "feed.xml"
        self.edition = 0
        self.titles: dict[str, set[str]] = {}
        north, south = list(listings(jobs)), list(listings(jobs, first=jobs))
        # The third board carries the jobs of the first under links of its own, so that they form groups.
        reposts = [job | {"link": f"https://other.example/{job['id']}"} for job in north]
        self.pools = {"north": north, "south": south, "reposts": reposts}
        self.visiting_pool = list(listings(jobs // 5, first=2 * jobs))
        for name, pool in self.pools.items():
            operations.add(Feed(name=name, url=self._publish(name, pool)))

    def next_edition(self) -> None:
        self.edition += 1
        for name, pool in self.pools.items():
            self._publish(name, pool)
        self.import_all()

    def import_all(self) -> None:
        for feed in Feed.objects.filter(name__in=self.pools):
            operations.import_now(feed)

    def add_visitor(self) -> None:
        """A feed that is removed again, which leaves tombstones."""
        operations.add(Feed(name=VISITOR, url=self._publish(VISITOR, self.visiting_pool)))

    def remove_visitor(self) -> None:
        operations.remove(Feed.objects.get(name=VISITOR), in_background=True)

    def importing(self) -> list[str]:
        imports = Task.objects.filter(actor=import_feed.actor_name, state__in=UNFINISHED)
        return ["an import is unfinished"] if imports.exists() else []

    def unfinished(self) -> list[str]:
        open_titles = Listing.objects.filter(is_active=True, copies__is_open=True).values_list(
            "title", flat=True
        )
        problems = [
            f"{len(wrong)} listings of {name} differ from the board's"
            for name in self.pools
            if (wrong := set(open_titles.filter(copies__feed__name=name)) ^ self.titles[name])
        ]
        problems += self.importing()
        if Feed.objects.filter(name=VISITOR).exists():
            problems.append("a removed feed is still there")
        behind = (name for name, backlog in registry.backlogs(most=1).items() if backlog.due)
        return problems + [f"the follower {name} is behind" for name in behind]

    def summary(self) -> str:
        imports = sum(ImportTotal.objects.values_list("imports", flat=True))
        return (
            f"{imports:,} imports kept {Listing.objects.count():,} listings through {self.edition} editions"
        )

    def _publish(self, name: str, pool: list[dict[str, str]]) -> str:
        first = self.edition * max(1, len(pool) // 100)
        places = (place % len(pool) for place in range(first, first + int(len(pool) * OPEN_SHARE)))
        jobs = [pool[place] | {"title": self._title(pool[place])} for place in places]
        self.titles[name] = {job["title"] for job in jobs}
        url: str = self.server.serve(f"/{name}", write_items(self.draft, iter(jobs)).read_bytes())
        return url

    def _title(self, job: dict[str, str]) -> str:
        number = int(job["id"])
        return f"{'Baker' if number % 4 else 'Cook'} no{number} rev{(self.edition + number // 4) // 100}"
