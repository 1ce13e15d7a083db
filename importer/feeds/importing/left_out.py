"""Notes the items that an import leaves out. They get no copy, so nothing else knows of them."""

from hashlib import sha256

import orjson

from importer.feeds.models import Feed, LeftOut
from importer.normalise.stated import Headline, read_headline
from importer.reading.item import Item
from importer.reading.rules import Rules
from importer.reading.text.links import clean_link
from importer.reading.text.plain import one_line

MOST_NOTED = 10_000
_LONGEST_TEXT = 200


class Sieve:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._noted: list[list[str]] = []
        self._total = 0

    def leaves_out(self, item: Item) -> bool:
        """Decided from a few short fields, so that such an item costs no more than an unchanged one."""
        raw, rules = item.raw, self._rules
        if not raw.unlisted and (raw.fault or not (rules.include or rules.exclude)):
            return False
        headline = read_headline(raw, item.context.default_company)
        if reason := raw.unlisted or (headline.title and rules.objection(headline)):
            self._note(item, headline, reason)
        return bool(reason)

    def save(self, feed: Feed) -> None:
        stored = LeftOut.objects.filter(feed=feed)
        digest = sha256(orjson.dumps([self._total, self._noted])).hexdigest() if self._total else None
        if stored.values_list("digest", flat=True).first() == digest:
            return
        stored.delete()
        if digest and Feed.objects.filter(pk=feed.pk).exists():
            LeftOut.objects.create(feed=feed, items=self._noted, total=self._total, digest=digest)

    def _note(self, item: Item, headline: Headline, reason: str) -> None:
        self._total += 1
        if self._total <= MOST_NOTED:
            texts = [(text or "")[:_LONGEST_TEXT] for text in headline[:3]]
            self._noted.append([*texts, clean_link(item.link) or "", one_line(reason, _LONGEST_TEXT)])
