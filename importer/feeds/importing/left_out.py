"""Notes the items that an import leaves out. They get no copy, so nothing else knows of them."""

from functools import lru_cache
from hashlib import sha256

import orjson

from importer.feeds.models import Feed, LeftOut
from importer.normalise.stated import read_headline
from importer.reading.item import Item, RawListing
from importer.reading.rules import Rules
from importer.reading.text.links import clean_link
from importer.reading.text.plain import one_line

MOST_NOTED = 10_000
_LONGEST_TEXT = 200
_LONGEST_JUDGED = 40_000  # No field is read further than this.


class Sieve:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._noted: list[list[str]] = []
        self._total = 0
        names = {name for name, _ in (*rules.include, *rules.exclude)}
        # Some feeds put the category where the type of employment belongs.
        self._judged_fields = (*names, *["job_type"] * ("category" in names))
        # A large feed repeats its categories, companies and places, so each verdict is reached once.
        self._objection = lru_cache(maxsize=512)(self._judge)

    def leaves_out(self, item: Item) -> bool:
        """Decided from a few short fields, so that such an item costs no more than an unchanged one."""
        raw = item.raw
        reason: str | None = raw.unlisted
        if self._judged_fields and raw.title and not (reason or raw.fault):
            texts = [getattr(raw, name)[:_LONGEST_JUDGED] for name in self._judged_fields]
            reason = self._objection(item.context.default_company, *texts)
        if reason:
            self._note(item, reason)
        return bool(reason)

    def save(self, feed: Feed) -> None:
        stored = LeftOut.objects.filter(feed=feed)
        digest = sha256(orjson.dumps([self._total, self._noted])).hexdigest() if self._total else None
        if stored.values_list("digest", flat=True).first() == digest:
            return
        stored.delete()
        if digest and Feed.objects.filter(pk=feed.pk).exists():
            LeftOut.objects.create(feed=feed, items=self._noted, total=self._total, digest=digest)

    def _judge(self, default_company: str | None, *texts: str) -> str | None:
        raw = RawListing(**dict(zip(self._judged_fields, texts, strict=True)))
        return self._rules.objection(read_headline(raw, default_company))

    def _note(self, item: Item, reason: str) -> None:
        self._total += 1
        if self._total <= MOST_NOTED:
            headline = read_headline(item.raw, item.context.default_company)
            texts = [(text or "")[:_LONGEST_TEXT] for text in headline[:3]]
            self._noted.append([*texts, clean_link(item.link) or "", one_line(reason, _LONGEST_TEXT)])
