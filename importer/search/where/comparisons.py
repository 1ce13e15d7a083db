"""How each kind of field is compared with a value. Each method raises ValueError with advice for the user."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import BooleanField, DecimalField, Expression, F, Func, Q, Value
from django.db.models.functions import Cast
from django.db.models.lookups import GreaterThan, GreaterThanOrEqual, IsNull, LessThan, LessThanOrEqual

from importer.search.conditions import pay
from importer.search.conditions.logic import Check, Condition
from importer.search.conditions.words import HasWords, phrase_query, prefix_query
from importer.search.plan import sql_condition
from importer.search.where import values
from importer.search.where.values import Term

SHORTEST_PREFIX = 2
_LOOKUPS = {"gt": GreaterThan, "gte": GreaterThanOrEqual, "lt": LessThan, "lte": LessThanOrEqual}
_REVERSED = {"gt": "lt", "gte": "lte", "lt": "gt", "lte": "gte"}


@dataclass(frozen=True)
class Context:
    """What a text is compiled against. `currency` is that of a yearly salary that names none."""

    now: datetime
    currency: str = ""
    may_see_private: bool = False


@dataclass(frozen=True)
class ComparedWithNow(Condition):
    """A time column against the present plus an offset, so that time alone changes the answer."""

    column: str
    comparison: str
    offset: timedelta
    now: datetime

    def test(self) -> Q:
        return Q(**{f"{self.column}__{self.comparison}": self.now + self.offset})

    def crossed_since(self, then: datetime) -> Q:
        return Q(**{f"{self.column}__range": sorted((then + self.offset, self.now + self.offset))})


@dataclass(frozen=True)
class Comparer:
    """The base of a field that is only tested for having a value. `is_set` is that test, written `field:*`."""

    column: str
    is_set: Q

    def equals(self, term: Term, context: Context) -> Condition:
        raise ValueError("this field can only be tested for having a value, with *.")

    def compare(self, comparison: str, text: str, context: Context) -> Condition:
        """`comparison` is a lookup's name, such as "gte"."""
        raise ValueError("only amounts and times, such as yearlySalary and age, can be compared by size.")


@dataclass(frozen=True)
class ByFunction(Comparer):
    condition: Callable[[str], Condition]

    def equals(self, term: Term, context: Context) -> Condition:
        return self.condition(term.text)


class ByWords(Comparer):
    def equals(self, term: Term, context: Context) -> Condition:
        start, *rest = term.pieces
        if rest and (rest != [""] or len(start) < SHORTEST_PREFIX):
            raise ValueError(f"a * goes only at the end of a word, after {SHORTEST_PREFIX} letters or more.")
        if not (query := prefix_query(start) if rest else phrase_query(start)):
            raise ValueError("this has no letter or digit to look for.")
        return HasWords(self.column, query)


@dataclass(frozen=True)
class ByWholeText(Comparer):
    text: Expression | str

    def equals(self, term: Term, context: Context) -> Condition:
        return Check(Q(sql_condition(self.text, Value(term.like_pattern()), joiner=" ILIKE ", end="")))


@dataclass(frozen=True)
class ByAnyItem(Comparer):
    """`items` is the SQL that gives the texts of the list."""

    items: str = "unnest(%s)"

    def equals(self, term: Term, context: Context) -> Condition:
        opening, closing = self.items.split("%s")
        template = f"EXISTS (SELECT FROM {opening}%(expressions)s)"
        joiner = f"{closing} AS item WHERE item ILIKE "
        pattern = Value(term.like_pattern())
        return Check(
            Q(Func(self.column, pattern, template=template, arg_joiner=joiner, output_field=BooleanField()))
        )


class BySize(Comparer):
    def equals(self, term: Term, context: Context) -> Condition:
        low, high = (self.compare(side, term.text, context).test() for side in ("gte", "lte"))
        return Check(low & high)


@dataclass(frozen=True)
class ByAmount(BySize):
    text: Expression | None = None  # The amount as text, if it is inside a JSON column.

    def compare(self, comparison: str, text: str, context: Context) -> Condition:
        number: DecimalField[Any, Any] = DecimalField(max_digits=30, decimal_places=10)
        stored = Cast(self.text, number) if self.text else F(self.column)
        return Check(Q(_LOOKUPS[comparison](stored, values.amount(text))))


class ByYearlyPay(BySize):
    def compare(self, comparison: str, text: str, context: Context) -> Condition:
        amount, currency = values.amount_and_currency(text)
        return Check(
            pay.yearly_pay(comparison, amount, pay.currency_code(currency) if currency else context.currency)
        )


class ByTime(BySize):
    def equals(self, term: Term, context: Context) -> Condition:
        return self._check("range", values.time_span(term.text))

    def compare(self, comparison: str, text: str, context: Context) -> Condition:
        if (offset := values.offset_from_now(text)) is not None:
            return ComparedWithNow(self.column, comparison, offset, context.now)
        first, last = values.time_span(text)
        return self._check(comparison, first if comparison in ("gte", "lt") else last)

    def _check(self, lookup: str, value: object) -> Condition:
        # `listed_at` is the posting date wherever there is one, and it has an index.
        looser = Q(**{f"listed_at__{lookup}": value}) if self.column == "posted_date" else Q()
        return Check(Q(**{f"{self.column}__{lookup}": value}), looser)


class ByAge(Comparer):
    def equals(self, term: Term, context: Context) -> Condition:
        raise ValueError("an age needs a comparison, such as age:<30d.")

    def compare(self, comparison: str, text: str, context: Context) -> Condition:
        return ComparedWithNow(self.column, _REVERSED[comparison], -values.duration(text), context.now)


def has_value(expression: Expression) -> Q:
    return Q(IsNull(expression, False))
