"""The fields of the `where` language: every declared field, and those that only a selection has."""

from functools import cache

from django.db.models import Func, Q, TextField, Value

from importer.fields import FIELDS, Field, Filter, Kind
from importer.search.conditions import places
from importer.search.conditions.logic import Check, Condition
from importer.search.conditions.parameters import by_source
from importer.search.errors import quoted, suggestion
from importer.search.filters import DEFAULT_RADIUS_KM
from importer.search.plan import sql_condition
from importer.search.where import comparisons as by
from importer.search.where import values

_PRIVATE = {field.name for field in FIELDS if field.private}
_OBJECTS = {field.public_name: field for field in FIELDS if field.kind is Kind.OBJECT}


def named(name: str, context: by.Context) -> by.Comparer:
    """Case and underscores do not matter. Raises ValueError."""
    known = comparers()
    parent, _, key = name.partition(".")
    if key and parent.lower() in _OBJECTS:
        found = _inside(_OBJECTS[parent.lower()], key)
    elif spelt := next((each for each in known if _letters(each) == _letters(name)), None):
        found = known[spelt]
    elif name.lower() in ("http", "https"):
        raise ValueError('put a link in double quotes, as in link:"https://example.com/1".')
    else:
        offered = [each for each in known if context.may_see_private or known[each].column not in _PRIVATE]
        raise ValueError(f"there is no field {quoted(name)}.{suggestion(name, offered)}")
    if found.column in _PRIVATE and not context.may_see_private:
        raise ValueError(f"{quoted(name)} is private: only a caller with a token can select by it.")
    return found


@cache
def comparers() -> dict[str, by.Comparer]:
    """By each field's name in the language."""
    parts_of_places = {
        part: by.ByFunction("places", _has_part(part), condition)
        for part, condition in (
            ("country", places.in_country),
            ("region", places.in_region),
            ("city", places.in_city),
        )
    }
    return {
        **{field.public_name: _declared(field) for field in FIELDS},
        **parts_of_places,
        **{f"places.{part}": comparer for part, comparer in parts_of_places.items()},
        "areas": by.ByFunction("areas", ~Q(areas=[]), places.open_to_area),
        "near": by.ByFunction("places", _has_part("latitude"), lambda text: near(text, DEFAULT_RADIUS_KM)),
        "age": by.ByAge("listed_at", _is_set("listed_at")),
        "yearlySalary": by.ByYearlyPay(
            "salary_yearly_max", _is_set("salary_yearly_min") | _is_set("salary_yearly_max")
        ),
        "_id": _id("id"),
        "source": by.ByFunction("source", _is_set("source"), _carried_by),
        "sources": by.ByAnyItem("sources", _is_set("sources")),
        "duplicateOf": _id("duplicate_of"),
        "alsoAt": by.ByAnyItem(
            "also_at", ~Q(also_at=[]), "jsonb_array_elements_text(jsonb_path_query_array(%s, '$[*].*'))"
        ),
        "isActive": _flag("is_active"),
        "createdAt": by.ByTime("created_at", _is_set("created_at")),
        "updatedAt": by.ByTime("updated_at", _is_set("updated_at")),
    }


def near(text: str, radius_km: float) -> Condition:
    return places.within([places.point_of(text)], radius_km)


def _declared(field: Field) -> by.Comparer:
    name, is_set = field.name, _is_set(field.name)
    if field.choices:
        return by.ByFunction(
            name, is_set, lambda text: Check(Q(**{name: values.choice(text, field.choices)}))
        )
    match field.kind:
        case Kind.FLAG:
            return _flag(name)
        case Kind.AMOUNT:
            return by.ByAmount(name, is_set)
        case Kind.TIME:
            return by.ByTime(name, is_set)
        case Kind.NAMES:
            return by.ByAnyItem(name, ~Q(**{name: []}))
        case Kind.PLACES:
            return by.Comparer(name, ~Q(**{name: []}))
        case Kind.OBJECT:
            return by.Comparer(name, is_set)
    return by.ByWords(name, is_set) if field.filtered is Filter.WORDS else by.ByWholeText(name, is_set, name)


def _inside(field: Field, key: str) -> by.Comparer:
    """A key of a JSON object. An object whose keys are declared holds amounts, and any other holds texts."""
    text = Func(field.name, Value(key), function="jsonb_extract_path_text", output_field=TextField())
    if field.stated_as == (field.name,):
        return by.ByWholeText(field.name, by.has_value(text), text)
    if key not in field.stated_as:
        raise ValueError(f"{field.public_name} has only {' and '.join(field.stated_as)}.")
    return by.ByAmount(field.name, by.has_value(text), text)


def _flag(column: str) -> by.Comparer:
    """As in the `remote` filter, a listing that does not say counts as false."""
    is_true = Q(**{column: True})
    return by.ByFunction(
        column, _is_set(column), lambda text: Check(is_true if values.flag(text) else ~is_true)
    )


def _id(column: str) -> by.Comparer:
    return by.ByFunction(column, _is_set(column), lambda text: Check(Q(**{column: text.lower()})))


def _carried_by(name: str) -> Condition:
    supplied, shared = by_source([name])
    return Check(supplied | shared)


def _has_part(part: str) -> Q:
    path = Value(f"$[*].{part} ? (@ != null)")
    return Q(sql_condition("places", path, joiner=" @? ", end="::jsonpath"))


def _is_set(column: str) -> Q:
    return Q(**{f"{column}__isnull": False})


def _letters(name: str) -> str:
    return name.replace("_", "").lower()
