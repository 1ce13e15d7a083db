"""Pay that an advert states only in its title or description, among funding rounds, bonuses and perks."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from importer.normalise.pay import units
from importer.normalise.pay.figures import Figure, figures
from importer.normalise.pay.offer import Offer, offer_of
from importer.normalise.pay.wording import Label, label_around, label_of
from importer.normalise.places import read_location
from importer.normalise.prose import Cues, Prose

_MOST_LINES = 40
_MOST_FIGURES_IN_LINE = 12
_HEADING_LINES = 6
_HEADING_LENGTH = 60

# Digits that may be money, in `Prose.folded`. Starting with one fixed byte makes the search fast.
_MONEY = re.compile(
    (
        # A sign before them, unless they are millions; grouped thousands; or a unit after them.
        r"0(?:(?:(?<=\$0)|(?<=\$ 0)|(?<=£0)|(?<=£ 0)|(?<=€0)|(?<=€ 0))(?![0.,]*\+? ?(?:m|mm|bn?|t|[mbtr]+illion)\b)"
        r"|(?<=₹0)|(?<=¥0)|(?<=chf 0)|(?<=usd 0)|(?<=eur 0)|(?<=php 0)|(?<=gbp 0)|(?<=cad 0)"
        "|(?:[.,' ]|&nbsp;|\u202f|’)000(?!0)|0000(?!0)"
        r"|(?: |&nbsp;)?(?:k\b|€|£|\$|zł|kr\b|eur|usd|gbp|chf|pln|cad|aud|php"
        r"|lpa|la[ck]|万|萬|만|円|元|/ ?(?:h|day|week|mo)|per (?:hour|day|week|month))"
        r")"
    ).encode()
)
# The country, and terms of employment that only it has. "US" after a word in capitals is the pronoun.
_OF_THE_US = re.compile(
    rb"USD|USA\b|U\.S\b|US\b(?<![A-Z] US)(?<!\wUS)|United States|401 ?\(?[kK]|HSA|FSA\b|FLSA|E-Verify|W-?2\b"
    rb"|exempt (?:position|role)|[vV]eteran status"
)
_OF_OTHER_DOLLARS = re.compile(rb"Canad|CAD\b|RRSP|Australia|AUD\b|Zealand|NZD|Singapore|SGD|Hong Kong|Mexic")
# Each match of those two starts with one of these.
_DOLLAR_CUES = Cues(
    *("US", "U.S", "United States", "401", "HSA", "FSA", "FLSA", "E-Verify", "W2", "W-2", "exempt "),
    *("veteran s", "Veteran s", "Canad", "CAD", "RRSP", "Australia", "AUD", "Zealand", "NZD", "Singapore"),
    *("SGD", "Hong Kong", "Mexic"),
)
_DIGIT = re.compile(r"\d")
# Little but the amount, a place's name before it and an addition after it: "Zone 2: $95,000 + equity".
_BARE_BEFORE = re.compile(r"(?:^|[:|(]|\s[-–—])\W*(?:up to|from|circa)?\W*$", re.IGNORECASE)
_BARE_AFTER = re.compile(
    r"(?:\W*(?:per |an? )?\w+){0,2}\W*(?:$|[+(|]|plus\b|depending\b|based\b)", re.IGNORECASE
)
_COUNTS_SOMETHING = re.compile(
    r"(?i)\+? (?!per|an? |pro |par |base|ote|gross|brut|annual|plus|depend|and|with|doe)\w"
)


class _Candidate(NamedTuple):
    label: Label
    figure: Figure
    offer: Offer


def pay_in_advert(title: str, prose: Prose | None, country: str | None) -> Offer | None:
    """The title's pay, or else the description's. Several ranges in one currency and period are spanned."""
    has_money = _DIGIT.search(title) and _MONEY.search(Prose(title).folded)
    if has_money and (offer := _best(list(_in_title(title, country)), country)):
        return offer
    if not prose or not (offer := _best(list(_in_description(prose, country)), country)):
        return None
    if not offer.currency and _is_us_dollars(offer, prose, country):
        return offer._replace(currency="USD")
    return offer


def _is_us_dollars(offer: Offer, prose: Prose, country: str | None) -> bool:
    """For a bare number, and for a "$" that the listing's country does not settle."""
    if offer.sign != "$":
        return not offer.sign and country == "US"
    if units.local_currency(country) in units.PESOS:
        return False
    positions = _DOLLAR_CUES.positions(prose.data)
    of_others, of_the_us = (
        any(signs.match(prose.data, position) for position in positions)
        for signs in (_OF_OTHER_DOLLARS, _OF_THE_US)
    )
    return of_the_us and not of_others


def _in_title(title: str, country: str | None) -> Iterator[_Candidate]:
    for figure in figures(title):
        # Before the amount stands the job's name, which may well be "Stock Clerk".
        label = label_around("", figure.after)
        if label == Label.NOT_PAY or not (figure.currency or figure.sign or figure.period):
            continue
        offer = _offer(figure, country)
        if offer and offer.period and units.is_a_living(offer.ends[1], offer.currency, offer.period):
            yield _Candidate(label or Label.PAY, figure, offer)


def _in_description(prose: Prose, country: str | None) -> Iterator[_Candidate]:
    position = 0
    for _ in range(_MOST_LINES):
        if not (found := _MONEY.search(prose.folded, position)):
            return
        if prose.data[found.start() - 2 : found.start() + 1] == b"401":
            # Most American adverts name their 401k.
            position = found.end()
            continue
        line, start, position = prose.line_at(found.start())
        for label, figure, offer in _in_line(line, country):
            if label is None:
                label = _label_from_above(figure, offer, prose.lines_before(start))
            if label:
                yield _Candidate(label, figure, offer)


@lru_cache(maxsize=1024)
def _in_line(line: str, country: str | None) -> tuple[tuple[Label | None, Figure, Offer], ...]:
    """The amounts that could be pay. An employer's adverts share most of their lines, hence the cache."""
    found = []
    for figure, label in _labelled_figures(line):
        if not (offer := _offer(figure, country)):
            continue
        if not (figure.currency or figure.sign):
            # With no currency it may count anything, so it must be called pay outright.
            if label is None or label < Label.TOTAL or _COUNTS_SOMETHING.match(figure.after):
                continue
        elif label == Label.MAYBE_PAY:
            label = Label.PAY if _is_shaped_like_pay(figure, offer) else None
        if label != Label.NOT_PAY:
            found.append((label, figure, offer))
    return tuple(found)


@lru_cache(maxsize=1024)
def _labelled_figures(line: str) -> tuple[tuple[Figure, Label | None], ...]:
    """The dearer half of reading a line. A job that is open in several countries needs it only once."""
    found = islice(figures(line), _MOST_FIGURES_IN_LINE)
    return tuple((figure, label_around(figure.before, figure.after)) for figure in found)


def _offer(figure: Figure, country: str | None) -> Offer | None:
    offer = offer_of(figure, country)
    if not offer or (not offer.period and not offer.times_a_year and units.names_other_unit(figure.after)):
        return None
    currency = offer.currency or (None if figure.sign else units.local_currency(country))
    return offer if units.is_plausible(*offer.ends, currency, offer.period) else None


def _is_shaped_like_pay(figure: Figure, offer: Offer) -> bool:
    """A living wage, with its period stated or as a range."""
    low, high = offer.ends
    if not offer.period:
        return bool(offer.times_a_year)
    return (
        bool(figure.period or low < high)
        and high <= 3 * low
        and units.is_a_living(high, offer.currency, offer.period)
    )


def _label_from_above(figure: Figure, offer: Offer, above: Iterator[str]) -> Label | None:
    """For an amount that its own sentence does not name: what the heading or the sentence before it says."""
    is_bare = bool(_BARE_BEFORE.search(figure.before[-20:]) and _BARE_AFTER.match(figure.after[:60]))
    is_shaped = _is_shaped_like_pay(figure, offer)
    is_range = offer.ends[0] < offer.ends[1]
    if not (is_bare or (is_shaped and is_range)):
        return None
    for distance, line in enumerate([figure.before, *islice(above, _HEADING_LINES)]):
        is_heading = len(line) <= _HEADING_LENGTH or line.endswith(":")
        label = label_of(line.partition(" & ")[0].partition(" and ")[0] if len(line) <= 40 else line[-250:])
        if label and label > Label.MAYBE_PAY and (is_heading or distance < 2):
            is_living = offer.period and units.is_a_living(offer.ends[1], offer.currency, offer.period)
            if is_living or (is_bare and is_range):
                return label
        if label == Label.NOT_PAY and is_heading and distance and not _DIGIT.search(line):
            if distance == 1 and line.endswith(":"):
                return None
            break
    # A line such as "$25 - $30 per hour" or "Denver: $90k - $110k" needs no heading.
    is_unlabelled = not any(map(str.isalpha, figure.before)) or read_location(figure.before[-60:]).places
    is_clear = figure.period == "hour" or (is_range and is_bare and (figure.period or is_unlabelled))
    return Label.MAYBE_PAY if is_shaped and is_clear else None


def _best(candidates: list[_Candidate], country: str | None) -> Offer | None:
    if not candidates:
        return None
    if len(candidates) == 1:
        return candidates[0].offer
    highest = max(candidate.label for candidate in candidates)
    offers = [candidate.offer for candidate in candidates if candidate.label == highest]
    local = units.local_currency(country)
    first = next((offer for offer in offers if local and offer.currency == local), offers[0])
    currency = first.currency or next(
        (o.currency for o in offers if o.currency and o.sign == first.sign), None
    )
    alike = [
        offer
        for offer in offers
        if offer.times_a_year == first.times_a_year
        and (offer.currency == currency or (not offer.currency and offer.sign in (first.sign, None)))
    ]
    # A single amount beside a range is usually its midpoint, or what a top performer made.
    alike = [offer for offer in alike if offer.ends[0] < offer.ends[1]] or alike
    low = min(offer.ends[0] for offer in alike) if any(offer.low for offer in alike) else None
    high = max(offer.ends[1] for offer in alike) if any(offer.high for offer in alike) else None
    return first._replace(low=low, high=high, currency=currency)
