"""A mapping as the values of the editor's controls, and back.

The form's JSON is the mapping. A control changes only its own part of it, and only if the user changed the
control. So what no control shows, such as the fields of the user's own, is kept.
"""

import json
from typing import Any

from django.http import QueryDict

from importer.reading.mapping.names import MAPPED_FIELDS

PREFIX = "map."
# The mapping that the controls were drawn from.
DRAWN = f"{PREFIX}drawn"
CONSTANTS = ("salaryCurrency", "salaryPeriod", "jobType")
_KEYS = (
    *("items", "snapshot", "dateFormat", "encoding", "next"),
    *(f"fields.{name}" for name in MAPPED_FIELDS),
    *(f"constants.{name}" for name in CONSTANTS),
)


def values_of(mapping: dict[str, Any], key: str) -> list[str]:
    """What the control of a key such as "fields.title" shows. The mapping may be unfinished, or wrong."""
    value: Any = mapping
    for step in key.split("."):
        value = value.get(step) if isinstance(value, dict) else None
    listed = value if isinstance(value, list) else ["on" if value is True else value]
    return [each for each in listed if each and isinstance(each, str)]


def edited_json(posted: QueryDict) -> str:
    """The form's JSON, with the changes that were made to the controls."""
    typed = posted.get("mapping", "")
    if (drawn := _parsed(posted.get(DRAWN, ""))) is None:
        return typed
    sent = {key: list(dict.fromkeys(filter(str.strip, posted.getlist(PREFIX + key)))) for key in _KEYS}
    if not (edits := {key: values for key, values in sent.items() if values != values_of(drawn, key)}):
        return typed
    mapping = _parsed(typed) or drawn
    for key, values in edits.items():
        _put(mapping, key, values)
    if "items" in edits:  # Other items have other fields, so those are proposed again.
        mapping.pop("fields", None)
    return json.dumps(mapping)


def _put(mapping: dict[str, Any], key: str, values: list[str]) -> None:
    section, _, name = key.rpartition(".")
    if section and not isinstance(mapping.get(section), dict):
        mapping[section] = {}
    within = mapping[section] if section else mapping
    if values:
        within[name] = True if key == "snapshot" else values if values[1:] else values[0]
    else:
        within.pop(name, None)
    if section and not within:
        del mapping[section]


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        value = json.loads(text)
    except (RecursionError, ValueError):
        return None
    return value if isinstance(value, dict) else None
