"""Rows of CSV that a spreadsheet shows as they are: no cell becomes a formula, or spills into another."""

import json
import re
from collections.abc import Callable, Iterable
from datetime import datetime
from decimal import Decimal
from typing import Any

from scheduler.process.console import json_value

BYTE_ORDER_MARK = "\ufeff"  # Without it, Excel reads UTF-8 as the local code page.
FORMULA_STARTS = ("=", "+", "-", "@")
LONGEST_CELL = 32_767  # In UTF-16 units. Excel spills a longer cell into new rows.

# Every control character but tab, line feed and carriage return can drive a terminal that shows the file.
_LOW_CONTROLS = bytes([*(code for code in range(32) if code not in b"\t\n\r"), 127])
_TO_SPACES = bytes.maketrans(_LOW_CONTROLS, b" " * len(_LOW_CONTROLS))
_HIGH_CONTROLS = re.compile(rb"\xc2[\x80-\x9f]")
_json = json.JSONEncoder(ensure_ascii=False).encode


def row(values: Iterable[Any]) -> str:
    """It is written here because the csv module takes several times as long over a description."""
    cells = ["" if value is None else _CELLS.get(type(value), _other)(value) for value in values]
    return ",".join(cells) + "\r\n"


def _other(value: Any) -> str:
    return _text(str(value))


def _list(values: list[Any]) -> str:
    if not values:
        return ""
    return _text(", ".join(values) if isinstance(values[0], str) else _json(values))


def _text(text: str) -> str:
    if text.isalnum() and len(text) < 200:  # Many cells are one word, which needs no care.
        return text
    if len(text) > 200 or not text.isprintable():
        text = _HIGH_CONTROLS.sub(b" ", text.encode().translate(_TO_SPACES)).decode()
    if text.lstrip().startswith(FORMULA_STARTS):
        text = f"'{text}"
    if len(text) > LONGEST_CELL // 2:
        text = text.encode("utf-16-le")[: 2 * LONGEST_CELL].decode("utf-16-le", "ignore")
    # Some spreadsheets split at a semicolon or a tab too, and a formula could begin after it.
    if "," in text or '"' in text or ";" in text or "\n" in text or "\r" in text or "\t" in text:
        return '"' + text.replace('"', '""') + '"'
    return text


_CELLS: dict[type, Callable[[Any], str]] = {
    str: _text,
    bool: lambda flag: "true" if flag else "false",
    **dict.fromkeys((int, float, Decimal, datetime), lambda value: str(json_value(value))),
    list: _list,
    dict: lambda members: _text(_json(members)),
}
