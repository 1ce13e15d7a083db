"""A file's bytes as the text to send, or the reason why it cannot be sent."""

import hashlib
import json
import re
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from django.conf import settings

from scheduler.store.outcomes import escape_for_postgres

LONGEST_INVALID_TEXT = 65_536
_STRING_OR_CONSTANT = re.compile(r'"(?:[^"\\]|\\.)*+"|(NaN|-?Infinity)')


@dataclass(frozen=True)
class Payload:
    text: str
    digest: str
    fault: str = ""

    @property
    def is_whole(self) -> bool:
        """Whether the file is certainly complete. An object or an array that is cut off is never valid."""
        return not self.fault and self.text.rstrip().endswith(("}", "]"))


def is_complete(path: Path) -> bool:
    """False for a file that has gone, or may still be being copied."""
    return is_settled(path) or bool((payload := read(path)) and payload.is_whole)


def is_settled(path: Path) -> bool:
    """Whether writing seems to have stopped. A modification time in the future says nothing."""
    try:
        stat = path.stat()
    except OSError:
        return False
    return bool(time.time() - min(stat.st_mtime, stat.st_ctime) >= settings.DELIVERY_SETTLE_SECONDS)


def read(path: Path) -> Payload | None:
    """None if the file has gone."""
    try:
        with path.open("rb") as file:
            raw = b"" if (size := path.stat().st_size) > settings.DELIVERY_MAX_BYTES else file.read(size)
    except FileNotFoundError:
        return None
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
            return Payload(text, _digest(text))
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
    shown = escape_for_postgres(raw.decode(encoding, "replace"), LONGEST_INVALID_TEXT)
    return Payload(shown, hashlib.sha256(raw).hexdigest(), fault)


def _digest(text: str) -> str:
    """A hash of the parsed JSON, so that layout, escapes, key order and 1 or 1.0 make no difference."""
    data = json.loads(text, parse_constant=partial(_refuse_constant, text), parse_float=_number)
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def _number(text: str) -> float:
    return int(number) if (number := float(text)).is_integer() else number


def _refuse_constant(text: str, constant: str) -> None:
    """Python reads NaN and Infinity, which JSON does not have, and does not say where they stand."""
    position = next(match.start() for match in _STRING_OR_CONSTANT.finditer(text) if match[1])
    raise json.JSONDecodeError(f"{constant} is not a JSON value", text, position)
