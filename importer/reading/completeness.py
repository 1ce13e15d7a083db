"""The one rule for whether a read was complete. Only a complete read can close listings."""

from collections.abc import Sequence

from importer.reading.page import Page


class Tally:
    """Counts the items as they are read, and then weighs that against the pages' evidence."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self._pages = pages
        self._items = [0] * len(pages)
        self._repeats = [0] * len(pages)
        self._first_page_of: dict[bytes, int] = {}

    def count(self, page_number: int, key: bytes) -> None:
        self._items[page_number] += 1
        if len(self._pages) > 1 and self._first_page_of.setdefault(key, page_number) != page_number:
            self._repeats[page_number] += 1

    def objection(self) -> str:
        """A sentence that says why listings may be missing, or "". Ask after the last item."""
        evidence = [page.evidence for page in self._pages]
        gaps = [*(each.skips for each in evidence[:1]), *(each.gap for each in evidence)]
        if gap := next(filter(None, gaps), ""):
            return gap
        # A window is not meant to hold everything, and new items push it along all the time.
        if not self._pages or not self._pages[0].is_snapshot:
            return ""
        totals = [each.total for each in evidence if each.total is not None]
        if len(set(totals)) > 1:
            changed = next(total for total in totals if total != totals[0])
            return f"The list changed while it was read: its total went from {totals[0]:,} to {changed:,}."
        rows = repeats = 0
        for each, items, repeated in zip(evidence, self._items, self._repeats, strict=True):
            # A format that counts its own rows may spread one job over two pages.
            rows += items - repeated if each.rows is None else each.rows
            repeats += repeated if each.rows is None else 0
        if totals and rows >= totals[0]:
            return ""
        if repeats:
            return "The list shifted while it was read: a later page repeats an earlier page's items."
        return f"The feed says that it has {totals[0]:,} items, but gave {rows:,}." if totals else ""
