"""Conditions on the words of a listing. They ignore case, accents and English endings."""

import re
from dataclasses import dataclass
from functools import cached_property

from django.db import connection
from django.db.models import Case, Expression, Func, OuterRef, Q, Subquery, TextField, Value, When
from django.db.models.expressions import RawSQL
from django.db.models.functions import Coalesce

from importer.search.conditions.logic import Condition
from importer.search.indexing import TEXT_DIGEST
from importer.search.models import Document
from importer.search.plan import FEW, MANY, Plan, sql_condition
from importer.search.syntax import Query, phrases_of

ANY_FIELD = ""
_DOCUMENT_FIELDS = (ANY_FIELD, "description")
HEADING_FIELDS = ("title", "company", "location")
HEADING = Func(*HEADING_FIELDS, function="search_heading", output_field=TextField())

# The index holds "marketing" as "market", which does not begin with "marketi". So a prefix also asks for
# the words that it makes with the rest of each of these endings.
_ENDINGS = ("ing", "ers", "ement", "ation", "ator", "ity", "ive", "ical", "ence", "ance", "ed", "ly", "able")
_RESTS_OF_ENDINGS = sorted({ending[start:] for ending in _ENDINGS for start in range(1, len(ending) + 1)})


class ReadsWords(Condition):
    """Testing one listing against such a condition costs many times more than against any other."""

    query: Query


@dataclass(frozen=True)
class Searched(ReadsWords):
    """The `search` filter. It takes a description as the index last saw it, so a backlog never slows it."""

    query: Query

    @cached_property
    def _plan(self) -> Plan:
        return Plan(self.query)

    def test(self) -> Q:
        return Q(self._plan.matches(among_candidates=False))

    def hint(self) -> Q:
        return Q(self._plan.candidates()) if self._plan.expected_candidates <= 3 * MANY else Q()


@dataclass(frozen=True)
class HasWords(ReadsWords):
    """Words in one field, or in ANY_FIELD. It is exact even for listings that are not indexed yet."""

    field: str
    query: Query

    def test(self) -> Q:
        if self.field in _DOCUMENT_FIELDS:
            return _holds(self._current_document(), self.query.exact)
        return _holds(Func(self.field, function="search_words", output_field=TextField()), self.query.exact)

    def hint(self) -> Q:
        if self.field in _DOCUMENT_FIELDS:
            return self._candidates
        if self.field == "title":
            return _holds(HEADING, self.query.loose)
        if self.field in HEADING_FIELDS:
            return _holds(HEADING, re.sub("'([^']+)'", rf"'{self.field}:\1'", self.query.loose))
        # Such a field has no index but few distinct values, so each value is split into words only once.
        sql = f"""SELECT value FROM (SELECT DISTINCT {self.field} FROM feeds_listing OFFSET 0) AS each (value)
            WHERE search_words(value) @@ %s::tsquery"""
        return Q(**{f"{self.field}__in": RawSQL(sql, [self.query.exact])})

    @cached_property
    def _candidates(self) -> Q:
        plan = Plan(self.query)
        if plan.expected_candidates > MANY:
            return Q()
        is_unindexed = Q(sequence__gt=plan.cursor)
        if plan.expected_candidates > FEW:
            return is_unindexed | Q(plan.candidates())
        # Under an OR, PostgreSQL looks ids up by index or by hash only if they are a constant.
        with connection.cursor() as cursor:
            cursor.execute("SELECT search_candidates(%s, %s)::text", [self.query.loose, plan.cursor])
            (ids,) = cursor.fetchone()
        return is_unindexed | Q(sql_condition("pk", Value(ids), joiner=" = ANY(", end="::varchar[])"))

    def _current_document(self) -> Expression:
        document = Document.objects.filter(pk=OuterRef("pk")).values("words")
        is_indexed = Q(sequence__lte=RawSQL("coalesce((SELECT cursor FROM search_progress), 0)", []))
        text = [OuterRef(name) for name in (*HEADING_FIELDS, "description")]
        digest = Func(*text, template=TEXT_DIGEST % "%(expressions)s", arg_joiner=", '|', ")
        description = Func("description", function="search_description")
        afresh = Func(HEADING, description, template="(%(expressions)s)", arg_joiner=" || ")
        words = Case(
            When(is_indexed, then=Subquery(document)),
            default=Coalesce(Subquery(document.filter(digest=digest)), afresh, output_field=TextField()),
            output_field=TextField(),
        )
        # The heading's words have the weight A, and the description's have D.
        weights = "{d}" if self.field == "description" else "{a,d}"
        return Func(words, Value(weights), function="ts_filter", output_field=TextField())


def phrase_query(text: str) -> Query | None:
    """The words of the text in order, or None if it has none."""
    (phrase,) = phrases_of([text])
    return _in_order(phrase) if phrase else None


def prefix_query(text: str) -> Query | None:
    """Like `phrase_query`, but the last word need only begin so."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT phraseto_tsquery('simple', search_plain(%s))::text", [text])
        typed = re.findall("'([^']+)'", cursor.fetchone()[0])
    if not typed:
        return None
    *first, start = typed
    before, *words = phrases_of([" ".join(first), *(start + rest for rest in _RESTS_OF_ENDINGS)])
    shorter = sorted({word for word in words if word and not word.startswith(f"'{start}")})
    last = " | ".join([f"'{start}':*", *shorter])
    return _in_order(f"{before} <-> ({last})" if before else last)


def _in_order(tsquery: str) -> Query:
    return Query(tsquery, tsquery.replace(" <-> ", " & "))


def _holds(words: Expression, tsquery: str) -> Q:
    return Q(sql_condition(words, Value(tsquery), joiner=" @@ ", end="::tsquery"))
