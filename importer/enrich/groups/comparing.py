"""Whether two listings advertise one opening. It is pure, and the order of the two does not matter."""

from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from importer.enrich.groups.places import Agreement, Whereabouts, agreement
from importer.enrich.groups.texts import Likeness, Text, are_at_odds, overlap, requisitions_in
from importer.enrich.models import Evidence
from importer.fields import Place
from importer.normalise.sameness.postings import platform_of
from importer.normalise.sameness.titles import USUAL_TERMS, Title, read_title, words_of
from importer.reading.text.links import canonical_link

_HEADLINE = attrgetter("title", "location", "places", "areas", "workplace")
_PLACES_IN_WORDS = {
    Agreement.SAME: "the same place",
    Agreement.LOOSE: "places that overlap",
    Agreement.UNSTATED: "no place that differs",
}


@dataclass(eq=False)
class Advert:
    """The columns of a listing that are compared. The description is read only if all of these agree."""

    id: str
    sources: list[str]
    title: str
    company: str | None = None
    location: str | None = None
    places: list[Place] | None = None
    areas: list[str] | None = None
    workplace: str | None = None
    postal_code: str | None = None
    job_type: str | None = None
    link: str | None = None
    posting: str | None = None
    text_size: int = 0

    @cached_property
    def role(self) -> Title:
        return read_title(self.title, self.company, self.location)

    @cached_property
    def whereabouts(self) -> Whereabouts:
        return Whereabouts.of(self.location, self.places or [], self.areas or [], self.workplace)


class Verdict(NamedTuple):
    evidence: Evidence
    score: float
    reason: str


def by_posting(one: Advert, other: Advert) -> Verdict | None:
    if not one.posting or one.posting != other.posting:
        return None
    # A feed may list one posting once for each of its places.
    score = _places(one, other) + (_are_verbatim(one, other) or one.role.words == other.role.words) / 2
    platform, _, posting = one.posting.partition(":")
    return Verdict(Evidence.POSTING, score, f"Both links lead to the posting {posting} on {platform}.")


def headlines_agree(one: Advert, other: Advert) -> bool:
    """For listings of one company: whether anything but their descriptions tells them apart."""
    return (
        (
            _are_verbatim(one, other)
            or (_places(one, other) > Agreement.NONE and _have_equivalent_titles(one, other))
        )
        and not (one.posting and other.posting and platform_of(one.posting) == platform_of(other.posting))
        and not _have_other_postal_codes(one, other)
        and {one.job_type, other.job_type} != {"Full-time", "Part-time"}
    )


def by_advert(one: Advert, other: Advert, one_text: Text, other_text: Text) -> Verdict | None:
    """For listings whose headlines agree."""
    likeness, share, fit = overlap(one_text, other_text)
    if likeness is Likeness.DIFFERENT:
        return None
    places = _places(one, other)
    if likeness is not Likeness.UNDECIDED:
        text = "the same text" if share == 1 else f"{min(share, 0.99):.0%} of the longer text"
    elif one.link and other.link and canonical_link(one.link) == canonical_link(other.link):
        text = "the same link"
    else:
        return Verdict(Evidence.POSSIBLE, 0, "")
    if places is Agreement.UNSTATED and likeness is not Likeness.WHOLE:
        return Verdict(Evidence.POSSIBLE, 0, "")
    is_verbatim = _are_verbatim(one, other)
    is_close = is_verbatim or (places is Agreement.SAME and one.role.terms == other.role.terms)
    is_excerpt = likeness is Likeness.EXCERPT
    return Verdict(
        Evidence.LIKELY if not is_close else Evidence.EXCERPT if is_excerpt else Evidence.ADVERT,
        round(fit if is_excerpt else share, 3) + (is_verbatim or one.role.words == other.role.words),
        f"They have the same company, an equivalent title, {_PLACES_IN_WORDS[places]} and {text}.",
    )


def _are_verbatim(one: Advert, other: Advert) -> bool:
    """Most copies are, and then neither the titles nor the places need be read."""
    return _HEADLINE(one) == _HEADLINE(other)


def _places(one: Advert, other: Advert) -> Agreement:
    return Agreement.SAME if _are_verbatim(one, other) else agreement(one.whereabouts, other.whereabouts)


def _have_equivalent_titles(one: Advert, other: Advert) -> bool:
    first, second, both_ways = one.role, other.role, ((one, other), (other, one))
    return (
        ("".join(first.words) == "".join(second.words) or sorted(first.words) == sorted(second.words))
        and not are_at_odds(requisitions_in(one.title), requisitions_in(other.title))
        and not are_at_odds(first.terms, second.terms)
        and not are_at_odds(*(frozenset(words_of(" ".join(title.places))) for title in (first, second)))
        and all(_adds_only_its_place(*pair) and _adds_only_its_terms(*pair) for pair in both_ways)
    )


def _adds_only_its_terms(advert: Advert, other: Advert) -> bool:
    """ "Editor (Full-time)" is "Editor". "Editor (Contract)" is so only if that is a contract too."""
    return advert.role.terms <= USUAL_TERMS.union(other.role.terms, words_of(other.job_type or ""))


def _adds_only_its_place(advert: Advert, other: Advert) -> bool:
    """ "Buyer - Lyon" is "Buyer" if the job is in Lyon. "Buyer - Asia" is another role."""
    if not advert.role.places:
        return True
    known = {word for text in (other.title, other.location, advert.location) for word in words_of(text or "")}
    return all(
        known.issuperset(words_of(place))
        or advert.whereabouts.lies_in(place)
        or other.whereabouts.lies_in(place)
        for place in advert.role.places
    )


def _have_other_postal_codes(one: Advert, other: Advert) -> bool:
    short, long = sorted(
        ("".join(filter(str.isalnum, each.postal_code or "")).upper() for each in (one, other)), key=len
    )
    return not long.startswith(short)
