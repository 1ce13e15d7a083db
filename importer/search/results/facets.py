"""How many of the matches have each value of a field."""

from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import QuerySet

from importer.listings.models import Listing
from importer.normalise.places import countries_in
from importer.search.conditions.places import TIED_TO_A_PLACE
from importer.search.errors import SelectionError
from importer.search.results.matches import Matches, Sample
from importer.search.results.time_limit import time_limit

MOST_VALUES = 250
EXACT_TIME_LIMIT = "300ms"
FACETS = ("country", "workplace", "seniority", "jobType", "company", "source")

_COLUMNS = ("places", "areas", "workplace", "seniority", "job_type", "company", "source", "sources")
# The matches are read once. A row of the answer is a facet, the values that some listings share, the areas
# that those are open to, and their number.
_COUNTS = """
    WITH listing AS MATERIALIZED ({matches})
    SELECT 'country', ARRAY(SELECT jsonb_array_elements_text(countries)), areas, listings FROM (
        SELECT jsonb_path_query_array(places, '$[*].country') AS countries,
            CASE WHEN workplace = ANY(%s) THEN '{{}}' ELSE areas END AS areas, count(*) AS listings
        FROM listing GROUP BY 1, 2) AS grouped
    UNION ALL SELECT 'source', source || sources, NULL, count(*) FROM listing GROUP BY source, sources
    UNION ALL SELECT 'workplace', ARRAY[workplace], NULL, count(*) FROM listing GROUP BY workplace
    UNION ALL SELECT 'seniority', ARRAY[seniority], NULL, count(*) FROM listing GROUP BY seniority
    UNION ALL SELECT 'jobType', ARRAY[job_type], NULL, count(*) FROM listing GROUP BY job_type
    UNION ALL (
        SELECT 'company', ARRAY[company], NULL, count(*) FROM listing WHERE company IS NOT NULL
        GROUP BY company ORDER BY count(*) DESC, company COLLATE "C" LIMIT %s)"""

Counts = dict[str, Counter[str]]


class Facets(NamedTuple):
    counts: dict[str, list[tuple[str, int]]]  # For each facet, its commonest values first.
    is_exact: bool


def facets_of(matches: Matches) -> Facets:
    counts, sample = _count_in_time(matches)
    shown = {
        facet: [
            (value, sample.estimate(count) if sample else count)
            for value, count in sorted(counter.items(), key=lambda pair: (-pair[1], pair[0]))[:MOST_VALUES]
        ]
        for facet, counter in counts.items()
    }
    return Facets(shown, is_exact=sample is None)


def _count_in_time(matches: Matches) -> tuple[Counts, Sample | None]:
    """Even few matches can be slow to gather from a large table, as those of a rare phrase of common words are."""
    if sample := matches.sample:
        return _count(sample.matches), sample
    if not (sample := matches.rough_sample):
        return _count(matches.all()), None
    with suppress(SelectionError), time_limit(EXACT_TIME_LIMIT):
        counts = _count(matches.all())
        transaction.set_rollback(True)  # Or the short limit would hold for the caller's later queries.
        return counts, None
    return _count(sample.matches), sample


def _count(listings: QuerySet[Listing]) -> Counts:
    counts: Counts = {facet: Counter() for facet in FACETS}
    sql, parameters = listings.values(*_COLUMNS).query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(_COUNTS.format(matches=sql), [*parameters, list(TIED_TO_A_PLACE), MOST_VALUES])
        rows = cursor.fetchall()
    # A listing open to an area counts for each country in it, as in the filter. But only the countries that
    # some listing names are offered, or one worldwide job would bring in all of them.
    named = {value for facet, values, _, _ in rows if facet == "country" for value in values}
    for facet, values, areas, number in rows:
        reached = {country for area in areas or () for country in countries_in(area) & named}
        counts[facet].update(dict.fromkeys({*values, *reached} - {None}, number))
    return counts
