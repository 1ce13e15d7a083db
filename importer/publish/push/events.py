"""The body of an event."""

import hashlib
import json
from datetime import datetime
from typing import Any

from importer.delivery.errors import Refused
from importer.publish.push.models import Event
from scheduler.process.console import json_value

View = dict[str, Any]

# A closing has only these fields, which say which listing it means.
IDENTITY = ("_id", "source", "externalId", "link")
LONGEST_SHAPE = 10_000


class ShapeError(Exception):
    """A target's JMESPath expression cannot be applied to an event."""


def body(event: Event, at: datetime | None, data: View, shape: str = "") -> str:
    """Raises ShapeError."""
    text = _encoded({"type": event.label, "timestamp": at, "data": data})
    if not shape:
        return text
    import jmespath

    try:
        shaped = jmespath.search(shape, json.loads(text))
        text = _encoded(shaped)
        text.encode()  # A literal in the expression may hold half of a surrogate pair.
    except (RecursionError, TypeError, ValueError) as error:  # The library's own errors are ValueErrors.
        raise ShapeError(f"The body's shape cannot be applied to {event.label}: {_reason(error)}.") from None
    if shaped is None:
        raise ShapeError(f"The body's shape gives nothing for {event.label}.")
    return text


def digest(data: View, shape: str) -> str:
    """Equal for two views that give the same body, so a change that the shape leaves out sends nothing."""
    try:
        text = body(Event.UPDATED, None, data, shape)
    except ShapeError:
        text = shape + _encoded(data)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def identity(data: View) -> View:
    return {name: data.get(name) for name in IDENTITY}


def check_shape(shape: str, now: datetime) -> None:
    """Raises Refused unless the shape can be parsed, and suits a closing, which lacks most fields."""
    if len(shape) > LONGEST_SHAPE:
        raise Refused(f"The body's shape is over the limit of {LONGEST_SHAPE:,} characters.")
    if shape:
        import jmespath

        try:
            jmespath.compile(shape)
        except (RecursionError, ValueError) as error:
            raise Refused(f"The body's shape cannot be read: {_reason(error)}.") from None
    try:
        body(Event.CLOSED, now, dict.fromkeys(IDENTITY, "example"), shape)
    except ShapeError as error:
        raise Refused(f"{error} The data of a closing has only {', '.join(IDENTITY)}.") from None


def _reason(error: Exception) -> str:
    return " ".join(str(error).split())[:300].rstrip(".^ ")


def _encoded(value: object) -> str:
    return json.dumps(value, default=json_value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
