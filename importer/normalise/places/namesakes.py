"""Decides which of several places with one name is meant, or that it cannot be known."""

from collections.abc import Sequence
from math import dist

from importer.normalise.places.gazetteer import Entry, meanings
from importer.normalise.places.mentions import Mention

# A place is taken when it is this many times as famous as every namesake.
_DOMINANCE = 4
# A state is more famous than almost any city, yet "Washington" and "Victoria" are often the cities.
_STATE_DOMINANCE = 40
# After a town, "CA" is far more often California than Canada.
_STATE_CODE_FACTOR = 50
# The default country's town of this size beats even a dominant namesake: "Perth" in a British feed.
_DEFAULT_COUNTRY_TOWN = 40_000
# With nothing to confirm it, a name must be this large a town's. Many villages are named after ordinary words.
_LEAST_WHEN_ALONE = 5_000
_LEAST_AMONG_OTHER_WORDS = 100_000
_LEAST_FAME_OF_REGION = 10_000_000
MAJOR_CITY = 400_000
_SAME_CITY_DEGREES = 0.15
_DISTRICT_DEGREES = 0.5

# Adverts name the states of these countries by their codes alone.
STATE_COUNTRIES = ("US", "CA", "AU")
# Codes of US states that adverts use as often for another place. The last two stay in doubt even after a town.
_DOUBTFUL_CODES = ("ar", "ca", "co", "id", "il", "la", "de", "in")


def readings(run: Sequence[Mention]) -> list[Entry]:
    """Each place that would explain all the mentions: one of them names it, and the others hold it."""
    if len(run) == 1:
        return _unconfirmed(run[0])
    found, by_state_code = [], []
    for head in run:
        others = [mention for mention in run if mention is not head]
        countries = set.intersection(*({entry.country for entry in mention.entries} for mention in others))
        for entry in (entry for entry in head.entries if entry.country in countries):
            holders = [_holder(mention, entry) for mention in others]
            if None in holders or not _is_credible(head, entry, others, holders):
                continue
            codes = (holder for mention, holder in zip(others, holders, strict=True) if mention.is_code)
            if entry.city and entry.country == "US" and any(code and code.region for code in codes):
                by_state_code.append(entry._replace(fame=entry.fame * _STATE_CODE_FACTOR))
            elif entry not in holders or not any(e.city and holds(entry, e) for m in run for e in m.entries):
                # In "Québec, QC" the region is not named twice.
                found.append(entry)
    if by_state_code:
        # "Ontario, CA" is the city in California, however large the province is.
        found = [entry for entry in found if entry.city or entry.country == "US"]
    return sorted(found + by_state_code, key=lambda entry: -entry.fame)


def choose(candidates: list[Entry], default_country: str | None = None) -> Entry | None:
    """The dominant candidate. Failing that, the region or country that the likely ones share."""
    if not candidates:
        return None
    best = next((entry for entry in candidates if _stands_for(entry, candidates[0])), candidates[0])
    rivals = [entry for entry in candidates if _is_rival(entry, best)]
    local = [entry for entry in candidates if entry.country == default_country]
    if local and len(local) < len(candidates):
        is_large = best.city and any(entry.population >= _DEFAULT_COUNTRY_TOWN for entry in local)
        if rivals or is_large:
            return choose(local)
    if not rivals:
        return best
    if any(rival.country != best.country for rival in rivals):
        return None
    if best.region and all(rival.region == best.region for rival in rivals):
        is_clear = all(rival.fame * 2 <= best.fame for rival in rivals)
        return best if is_clear else Entry("region", best.country, best.region, best.fame)
    return Entry("country", best.country, None, best.fame)


def holds(outer: Entry, inner: Entry) -> bool:
    if outer.city or outer.country != inner.country:
        return outer == inner
    if outer.kind == "country":
        return True
    if inner.kind == "country" or (inner.kind, outer.kind) == ("region", "district"):
        return False
    # The index does not know every town's region.
    return outer.region == inner.region or None in (outer.region, inner.region)


def _stands_for(city: Entry, namesake: Entry) -> bool:
    """ "Wien", "New York" and "Singapore" mean the city rather than what is around it. "Quebec" does not."""
    if not (city.city and holds(namesake, city)):
        return False
    return (
        not is_well_known(namesake) or city.fame * (20 if namesake.kind == "country" else 5) >= namesake.fame
    )


def _holder(mention: Mention, entry: Entry) -> Entry | None:
    holder = next((outer for outer in mention.entries if not outer.city and holds(outer, entry)), None)
    if not holder:
        # A city may be named twice.
        return entry if entry in mention.entries else None
    if holder.kind == "district" and entry.city:
        # A district's borders are not known. One that is named after a city holds only smaller towns near it.
        seat = next((city for city in mention.entries if city.city and holds(holder, city)), None)
        if seat and (entry.population > seat.population or _degrees_apart(entry, seat) > _DISTRICT_DEGREES):
            return None
    return holder


def _degrees_apart(one: Entry, other: Entry) -> float:
    return dist((one.latitude or 0, one.longitude or 0), (other.latitude or 0, other.longitude or 0))


def _is_rival(entry: Entry, best: Entry) -> bool:
    if holds(entry, best) or holds(best, entry):
        return False
    # A region named after the city, or a second record of the city, is the same place.
    is_compatriot = best.city and entry.country == best.country
    if is_compatriot and (not entry.city or _degrees_apart(entry, best) < _SAME_CITY_DEGREES):
        return False
    is_state = best.kind == "region" and best.country in STATE_COUNTRIES
    return entry.fame * (_STATE_DOMINANCE if is_state and entry.city else _DOMINANCE) > best.fame


def _is_credible(head: Mention, entry: Entry, others: list[Mention], holders: list[Entry | None]) -> bool:
    """False where a list of well-known places, or an ordinary word, only happens to spell a village."""
    has_region = any(holder and holder.kind != "country" for holder in holders)
    if not entry.city:
        if entry.kind == "district":
            return not (head.is_code or head.is_ordinary or entry in holders)
        return head.is_code or not head.is_ordinary
    if not has_region:
        is_country = head.entries[0].kind == "country" and head.entries[0].country != entry.country
        is_stray = not head.is_alone and entry.population < _LEAST_WHEN_ALONE
        return not (head.is_ordinary or head.is_code or is_stray or (is_country and not _is_town(entry)))
    if _is_town(entry) or any(mention.is_code for mention in others):
        return True
    # "Texas, Florida" and "Boston, New York" are lists.
    famous = head.entries[0]
    if famous.kind == "country" or (famous.kind == "region" and famous.country == entry.country):
        return len(others) > 1
    return not (is_major_city(head) and any(map(is_major_city, others)))


def _is_town(entry: Entry) -> bool:
    return entry.population >= 10_000


def is_major_city(mention: Mention) -> bool:
    return any(entry.population >= MAJOR_CITY for entry in mention.entries[:2])


def _unconfirmed(mention: Mention) -> list[Entry]:
    """What a mention can mean with no region or country beside it."""
    if mention.is_ordinary:
        return []
    if mention.is_code:
        return _code_alone(mention)
    entries = list(mention.entries)
    least = _LEAST_WHEN_ALONE if mention.is_alone else _LEAST_AMONG_OTHER_WORDS
    # A village is never the answer, but it can still cast doubt on a larger namesake.
    credible = (
        entry.population >= least
        if entry.city
        else is_well_known(entry) or (mention.is_alone and entry.fame >= _LEAST_FAME_OF_REGION)
        for entry in entries
        if entry.fame * _DOMINANCE > entries[0].fame
    )
    return entries if any(credible) else []


def is_well_known(entry: Entry) -> bool:
    return entry.kind == "country" or (entry.kind == "region" and entry.country in (*STATE_COUNTRIES, "GB"))


def _code_alone(mention: Mention) -> list[Entry]:
    if not (mention.is_alone or mention.follows_name):
        return []
    entries = [entry for entry in mention.entries if is_well_known(entry) or _is_town(entry)]
    states = [entry for entry in entries if entry.kind == "region" and entry.country == "US"]
    doubtful = _DOUBTFUL_CODES[-2:] if mention.follows_name else _DOUBTFUL_CODES
    if states and mention.key not in doubtful:
        return states
    if not mention.is_alone:
        return []
    if mention.key == "la":
        # Los Angeles or Louisiana.
        return list(meanings("US"))
    return [entry._replace(fame=1) for entry in entries] if states else entries
