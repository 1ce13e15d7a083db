"""What the operator typed: a link, an id, or words of a title, a company and a place."""

import re
from functools import cached_property

from django.core.exceptions import ValidationError
from django.db.models import Q

from importer.listings.models import Listing
from importer.normalise.sameness.postings import posting_of
from importer.reading.rules.words import first_found
from importer.reading.text.links import LINK_LENGTH, canonical_link
from importer.reading.text.plain import one_line
from importer.search.conditions.logic import all_of, either
from importer.search.conditions.words import HEADING_FIELDS, HasWords, phrase_query
from importer.search.errors import quoted

MOST_WORDS = 12
_LINK = re.compile(r"https?://\S+|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}[/?]\S+", re.IGNORECASE)
_JOINING_WORDS = {"at", "in", "for", "the", "and", "of"}


class Question:
    def __init__(self, text: str) -> None:
        """Raises ValidationError."""
        self.text = one_line(text, LINK_LENGTH).strip("<>\"'")
        self.link = _comparable(self.text) if _LINK.fullmatch(self.text) else None
        words = re.findall(r"[^\W_]+[+#]*", self.text)
        self.words = ([word for word in words if word.lower() not in _JOINING_WORDS] or words)[:MOST_WORDS]
        if not self.words:
            raise ValidationError("Give a job's link, or words of its title and its company.")

    @property
    def clue(self) -> str:
        """A text that whatever fits must hold, with which the database can pass over the rest."""
        return max(re.findall(r"\w+", self.link or " ".join(self.words)), key=len, default="")

    def fits(self, link: str | None, *texts: str | None) -> bool:
        """For an item that has no listing."""
        if self.link:
            return self._is_same_link(link)
        headline = " ".join(filter(None, texts))
        return all(first_found((word,), headline) for word in self.words)

    def listings(self, most: int) -> list[Listing]:
        """Of any status, the newest first."""
        stored = Listing.objects.as_examples()
        if not self.link:
            by_id = stored.filter(pk=self.text.lower())
            return list(
                by_id
                or stored.filter(self._has_words())[:most]
                or stored.filter(external_id=self.text)[:most]
            )
        found = stored.filter(self._has_link("link") | self._has_link("apply_link"))
        same = [
            each for each in found.iterator() if any(map(self._is_same_link, (each.link, each.apply_link)))
        ]
        posted = stored.filter(posting=self._posting)[:most] if self._posting else ()
        return list(dict.fromkeys([*same, *posted]))[:most]

    @cached_property
    def _posting(self) -> str | None:
        return posting_of(self.text)

    def _is_same_link(self, link: str | None) -> bool:
        return bool(link) and (
            _comparable(link or "") == self.link
            or (bool(self._posting) and posting_of(link) == self._posting)
        )

    def _has_link(self, column: str) -> Q:
        """A link with the same parts. Their order and any tracking parameters are left to `_is_same_link`."""
        parts = re.split(r"[?&#]", self.link or "")[:MOST_WORDS]
        return Q(*(Q(**{f"{column}__icontains": part}) for part in parts))

    def _has_words(self) -> Q:
        queries = list(filter(None, map(phrase_query, self.words)))
        each_word = (either(HasWords(field, query) for field in HEADING_FIELDS) for query in queries)
        return all_of(each_word).by_index() if queries else Q(pk__in=[])


def one_listing(text: str) -> Listing:
    """The listing that the text names. Raises ValidationError unless there is exactly one."""
    question = Question(text)
    found = question.listings(20)
    # Other listings of the same posting fit a link too, and are usually the rest of its group.
    found = [listing for listing in found if listing.link == question.text] or found
    if len(found) != 1:
        trouble = "More than one listing fits" if found else "No listing fits"
        raise ValidationError(f"{trouble} {quoted(text)}. Give its link or its id.")
    return found[0]


def _comparable(link: str) -> str:
    return canonical_link(link if "://" in link[:8] else f"https://{link}").removeprefix("www.")
