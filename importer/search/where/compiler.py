"""Makes one condition of a `where` text."""

import re
from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Q
from luqum import tree

from importer.search.conditions.logic import Check, Condition, Joined, Not
from importer.search.conditions.words import ANY_FIELD, HasWords
from importer.search.errors import SelectionError, quoted
from importer.search.filters import LARGEST_RADIUS_KM
from importer.search.syntax import Query
from importer.search.where import fields, grammar
from importer.search.where.comparisons import ByWords, Comparer, Context
from importer.search.where.values import Term

_BARE_WORDS = ByWords(ANY_FIELD, Q(pk__isnull=False))
_OPERATORS = {"and": "AND", "or": "OR", "not": "NOT", "&&": "AND", "||": "OR"}


def compile_where(text: str, context: Context) -> Condition:
    """Raises SelectionError."""
    return _compile(grammar.parse(text), _BARE_WORDS, context)


def _compile(item: tree.Item, field: Comparer, context: Context) -> Condition:
    try:
        return _translate(item, field, context)
    except SelectionError:
        raise
    except ValueError as error:
        raise grammar.mistake(str(error), item.pos) from None


def _translate(item: tree.Item, field: Comparer, context: Context) -> Condition:
    def each_of(items: list[tree.Item]) -> Condition:
        return _join(Q.AND, (_compile(each, field, context) for each in items))

    match item:
        case tree.BaseOperation():
            return _join(Q.AND, (_join(Q.OR, map(each_of, group)) for group in grammar.alternatives(item)))
        case tree.BaseGroup() | tree.Plus():
            return each_of(item.children)
        case tree.Not() | tree.Prohibit():
            return Not(each_of(item.children))
        case tree.SearchField() if field is _BARE_WORDS:
            return _compile(item.expr, fields.named(item.name, context), context)
        case tree.SearchField():
            raise ValueError('a field cannot stand inside another. Put a value with a colon in "quotes".')
        case tree.Word() if item.value == "*":
            return Check(field.is_set)
        case tree.Word() | tree.Phrase():
            _refuse_other_notations(item, field)
            return field.equals(_term(item), context)
        case tree.From() | tree.To():
            comparison = ("gt" if isinstance(item, tree.From) else "lt") + ("e" if item.include else "")
            return field.compare(comparison, _term(item.a).text, context)
        case tree.Range():
            return _between(item, field, context)
        case tree.BaseApprox() if field is fields.comparers()["near"]:
            if not 1 <= item.degree <= LARGEST_RADIUS_KM or str(item).endswith("~"):
                raise ValueError(
                    f"a radius from 1 to {LARGEST_RADIUS_KM} km follows the ~, as in near:Berlin~30."
                )
            return fields.near(_term(item.term).text, float(item.degree))
    raise ValueError(
        'fuzzy words (~), boosts (^) and /patterns/ are not supported. Put the text in "quotes".'
    )


def _between(item: tree.Range, field: Comparer, context: Context) -> Condition:
    ends = (
        ("gte" if item.include_low else "gt", item.low),
        ("lte" if item.include_high else "lt", item.high),
    )
    limits = [
        field.compare(comparison, _term(end).text, context) for comparison, end in ends if str(end) != "*"
    ]
    return _join(Q.AND, limits or [Check(field.is_set)])


def _term(item: tree.Item) -> Term:
    if isinstance(item, tree.Phrase):
        return Term((item.unescaped_value[1:-1],))
    if not isinstance(item, tree.Word):
        raise ValueError("no field has negative values.")
    pieces = [""]
    for escaped, character in re.findall(r"(\\?)(.)", item.value):
        if character == "*" and not escaped:
            pieces.append("")
        else:
            pieces[-1] += character
    return Term(tuple(pieces))


def _refuse_other_notations(item: tree.Term, field: Comparer) -> None:
    """These would be taken for plain values, and would silently select the wrong listings."""
    if not isinstance(item, tree.Word):
        return
    if item.value.endswith(","):
        raise ValueError('join several values with OR, or put one that has a comma in "quotes".')
    if not isinstance(field, ByWords):
        return
    if operator := _OPERATORS.get(item.value.lower()):
        raise ValueError(
            f"write {operator} in capitals, or put {quoted(item.value)} in quotes to look for it."
        )
    if re.search("^!|[<>=]", item.value):
        raise ValueError("write a test as field:value or field:>value, and its opposite with NOT before it.")


def _join(connector: str, conditions: Iterable[Condition]) -> Condition:
    """Words wanted in the same field become one query, so that the field is split into words only once."""
    others: list[Condition] = []
    queries = defaultdict(list)
    for condition in conditions:
        if isinstance(condition, HasWords):
            queries[condition.field].append(condition.query)
        else:
            others.append(condition)
    operator = "&" if connector == Q.AND else "|"
    others += [
        HasWords(field, Query.joined(operator, each) if len(each) > 1 else each[0])
        for field, each in queries.items()
    ]
    return others[0] if len(others) == 1 else Joined(connector, tuple(others))
