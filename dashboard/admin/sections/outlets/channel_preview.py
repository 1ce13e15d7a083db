"""What a channel holds, or would hold if its form were saved."""

from dataclasses import dataclass, field
from urllib.parse import urlencode

from django.urls import reverse

from importer.listings.models import Listing
from importer.publish import jobposting
from importer.publish.channels.models import Channel
from importer.search.results.time_limit import time_limit
from importer.search.selection import SelectionError, Total

MOST_SHOWN = 10
# Counting what is missing reads each listing, so in a larger channel only the newest are counted.
MOST_CHECKED = 5_000


@dataclass(frozen=True)
class Preview:
    """What outlets/channel_preview.html draws."""

    channel: Channel
    total: Total | None = None
    newest: list[Listing] = field(default_factory=list)
    problem: str = ""

    @classmethod
    def of(cls, channel: Channel, most: int = MOST_SHOWN) -> "Preview":
        try:
            with time_limit():
                ids, total = channel.selection().page(0, most)
        except SelectionError as error:
            return cls(channel, problem=error.pointing_into(channel.where))
        found = Listing.objects.defer("description").in_bulk(ids)
        return cls(channel, total, [found[pk] for pk in ids if pk in found])

    def listings_page(self, also: str = "") -> str:
        """The Listings page, narrowed to the channel."""
        where = " AND ".join(f"({text})" if also else text for text in (self.channel.where, also) if text)
        return f"{reverse('admin:feeds_listing_changelist')}?{urlencode({'where': where})}"

    def findings(self) -> dict[str, object] | None:
        """What takes longer to count. The page asks for it when it is opened, and not at each refresh."""
        if not (self.total and self.total.count):
            return None
        is_whole = self.total.is_exact and self.total.count <= MOST_CHECKED
        try:
            with time_limit():
                checked = Listing.objects.filter(pk__in=self.channel.listings().values("pk")[:MOST_CHECKED])
                shortfall = jobposting.shortfall(checked)
                left_out = self.channel.left_to_other_leaders() if is_whole else 0
        except SelectionError:
            return None
        lacking = [
            (each, count, self.listings_page(each.unmet_where)) for each, count in shortfall.lacking.items()
        ]
        return {"shortfall": shortfall, "lacking": lacking, "is_whole": is_whole, "left_out": left_out}
