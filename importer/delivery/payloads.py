"""A file's bytes as the text to send, or the reason why it cannot be sent."""

import hashlib
import json
import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from django.conf import settings

from scheduler.endings import storable

LONGEST_INVALID_TEXT = 65_536
_STRING_OR_CONSTANT = re.compile(r'"(?:[^"\\]|\\.)*+"|(NaN|-?Infinity)')


@dataclass(frozen=True)
class Payload:
    text: str
    digest: str
    fault: str = ""


def read(path: Path) -> Payload:
    """Raises FileNotFoundError if the file has gone."""
    try:
        with path.open("rb") as file:
            raw = b"" if (size := path.stat().st_size) > settings.DELIVERY_MAX_BYTES else file.read(size)
    except FileNotFoundError:
        raise
    except OSError as error:
        return Payload("", "unreadable", f"The file cannot be read: {error.strerror}.")
    if size > settings.DELIVERY_MAX_BYTES:
        return Payload("", f"{size} bytes", too_large())
    return parse(raw)


def too_large() -> str:
    return f"The file is over the limit of {settings.DELIVERY_MAX_BYTES:,} bytes (DELIVERY_MAX_BYTES)."


def parse(raw: bytes) -> Payload:
    encoding = json.detect_encoding(raw)
    try:
        text = raw.decode(encoding)
        if text.strip():
            return Payload(text, digest(json.loads(text, parse_constant=partial(_refuse_constant, text))))
        fault = "The file is empty."
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding, "replace").count("\n") + 1
        fault = f"Line {line} is not {error.encoding.upper()} text. Save the file as UTF-8."
    except json.JSONDecodeError as error:
        fault = f"Invalid JSON at line {error.lineno}, column {error.colno}: {error.msg.removesuffix(' at')}."
    except RecursionError:
        fault = "The JSON is nested too deeply."
    except ValueError:
        fault = "The JSON holds a number with thousands of digits."
    shown = storable(raw.decode(encoding, "replace"), LONGEST_INVALID_TEXT)
    return Payload(shown, hashlib.sha256(raw).hexdigest(), fault)


def digest(data: object) -> str:
    """Of the parsed JSON, so that layout, escapes and the order of keys make no difference."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def _refuse_constant(text: str, constant: str) -> None:
    """Python reads NaN and Infinity, which JSON does not have, and does not say where they stand."""
    position = next(match.start() for match in _STRING_OR_CONSTANT.finditer(text) if match[1])
    raise json.JSONDecodeError(f"{constant} is not a JSON value", text, position)
