"""Messages and results as the text that a task's row holds."""

import dataclasses
import json
from base64 import b64decode, b64encode
from collections.abc import Collection, Mapping, Set
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from typing import Any
from uuid import UUID

from dramatiq import JSONEncoder, Message, get_encoder

# It marks the output of an encoder that does not write JSON, such as Dramatiq's PickleEncoder.
BINARY = "base64:"
# Nothing is lost when one of these is written as text.
_TEXTUAL = (date, time, timedelta, Decimal, PurePath, UUID)


def encode_message(message: Message[Any]) -> str:
    data = message.encode()
    is_json = isinstance(get_encoder(), JSONEncoder) or (data.startswith(b"{") and data.isascii())
    return data.decode() if is_json else BINARY + b64encode(data).decode()


def decode_message(text: str) -> Message[Any]:
    return Message.decode(b64decode(text.removeprefix(BINARY)) if text.startswith(BINARY) else text.encode())


def encode_result(result: object) -> str:
    """JSON for people to read, in which an object that JSON does not know is its text."""
    return json.dumps(result, default=_plain_or_text, allow_nan=False)


def encode_result_exactly(result: object) -> str:
    """JSON for a program to use. Raises TypeError or ValueError rather than lose a part of the result."""
    return json.dumps(result, default=_plain, allow_nan=False)


def _plain(value: object) -> object:
    if isinstance(value, _TEXTUAL):
        return str(value)
    if isinstance(value, Enum):
        return value.value
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Set):  # Sorted, so that equal sets give equal results.
        try:
            return sorted(value)
        except TypeError:
            return sorted(value, key=repr)
    if isinstance(value, Collection) and not isinstance(value, bytes | bytearray):
        return list(value)
    raise TypeError(f"JSON cannot hold a {type(value).__name__}")


def _plain_or_text(value: object) -> object:
    try:
        return _plain(value)
    except TypeError:
        return str(value)
