"""How one search is put to PostgreSQL.

PostgreSQL's planner does not know that reading a search document costs a hundred times as much as reading
an index entry, and so picks plans that take seconds. Instead, a sample tells how many listings to expect,
and that number picks the plan.
"""

from django.db import connection
from django.db.models import BooleanField, Case, Expression, Func, OuterRef, Q, Subquery, Value, When
from django.db.models.expressions import RawSQL

from importer.listings.models import Listing
from importer.search.models import Document, Progress
from importer.search.syntax import Query

SAMPLE = 400
RARE = 5_000  # Below this many matches, the sample cannot tell a few from none.
FEW = 20_000  # Up to this many candidates, each is looked up and all are sorted.
MANY = 100_000  # Past this many, reading the newest listings' documents is quicker than the index.

# One listing from each stretch of the sequence, at an uneven place, since feeds can repeat in a rhythm.
_SAMPLE = """
    SELECT avg((words @@ %(exact)s::tsquery)::int) * greatest(total, 0),
        avg((words @@ %(loose)s::tsquery)::int) * greatest(total, 0)
    FROM (SELECT reltuples AS total FROM pg_class WHERE oid = 'feeds_listing'::regclass) AS size,
        (SELECT min(sequence) AS first, max(sequence) AS last FROM feeds_listing) AS span,
        greatest(1, (last - first) / %(sample)s) AS step, generate_series(first, last, step) AS place,
        LATERAL (
            SELECT coalesce(
                (SELECT words FROM search_document WHERE id = listing.id), search_heading(title, company, location))
            FROM feeds_listing AS listing WHERE sequence >= place + abs(hashint8(place) %% step)
            ORDER BY sequence LIMIT 1) AS sampled (words)
    WHERE total > %(few)s GROUP BY total"""


class Plan:
    expected_matches: float
    expected_candidates: float

    def __init__(self, query: Query) -> None:
        self.query = query
        self.cursor = Progress.current()
        with connection.cursor() as cursor:
            cursor.execute(
                _SAMPLE, {"exact": query.exact, "loose": query.loose, "sample": SAMPLE, "few": FEW}
            )
            self.expected_matches, self.expected_candidates = cursor.fetchone() or (0, 0)

    def candidates(self) -> Expression:
        """True for every match, and for some others. The indexes answer it."""
        ids = RawSQL("SELECT search_candidates(%s, %s)", [self.query.loose, self.cursor])
        if self.expected_candidates <= FEW:
            return sql_condition("pk", ids, joiner=" = ANY(", end="::varchar[])")
        # This form makes a hash table of the ids, and checks the listings against it in their own order.
        return sql_condition("pk", ids, joiner=" IN (SELECT unnest(", end=")) IS TRUE")

    def matches(self, *, among_candidates: bool) -> Expression:
        """True for exactly the matches. It reads the listing's document, unless the index has settled it."""
        document = Document.objects.filter(pk=OuterRef("pk"))
        old_description = Func(
            Subquery(document.values("words")), template="coalesce(ts_filter(%(expressions)s, '{d}'), '')"
        )
        heading = Func("title", "company", "location", function="search_heading")
        changed = Listing.objects.filter(pk=OuterRef("pk")).values(hit=self._hit(heading, old_description))
        is_settled = among_candidates and not self.query.has_phrase
        return Case(
            When(Q(sequence__gt=self.cursor), then=Subquery(changed)),
            default=Value(True) if is_settled else Subquery(document.values(hit=self._hit("words"))),
            output_field=BooleanField(),
        )

    def _hit(self, *vectors: Func | str) -> Expression:
        words = Func(*vectors, template="(%(expressions)s)", arg_joiner=" || ")
        return sql_condition(words, Value(self.query.exact), joiner=" @@ ", end="::tsquery")


def sql_condition(left: Expression | str, right: Expression, *, joiner: str, end: str) -> Expression:
    """The SQL `(LEFT joiner RIGHT end)`, for operators that Django has no lookup for."""
    return Func(
        left, right, template=f"(%(expressions)s{end})", arg_joiner=joiner, output_field=BooleanField()
    )
