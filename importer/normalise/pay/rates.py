"""Reference rates, for comparing pay across currencies at query time. Stored amounts are never converted.

`ecb_rates.txt` is the European Central Bank's daily file, eurofxref.csv, unchanged. JOBMILL_CURRENCY_RATES names
another in the same form.
"""

import csv
import io
import re
from datetime import date
from decimal import Decimal
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from importer.normalise.dates import parse_date

SHIPPED_FILE = Path(__file__).with_name("ecb_rates.txt")


class Rates(NamedTuple):
    date: date
    per_euro: dict[str, Decimal]


def convert(amount: Decimal, source: str, target: str) -> Decimal | None:
    """The amount in the target currency, to the cent. None if either currency has no rate."""
    if source == target:
        return amount
    per_euro = reference_rates().per_euro
    if source not in per_euro or target not in per_euro:
        return None
    return round(amount * per_euro[target] / per_euro[source], 2)


def reference_rates() -> Rates:
    """The rates in force. A replaced file is noticed without a restart."""
    return read_rates(getattr(settings, "JOBMILL_CURRENCY_RATES", "") or SHIPPED_FILE)


def read_rates(file: str | Path) -> Rates:
    """Raises ImproperlyConfigured, with the fault. Of several days' rates, it takes the latest."""
    path = Path(file).expanduser()
    try:
        return _read(path, path.stat().st_mtime_ns)
    except (OSError, ValueError, csv.Error) as error:
        raise ImproperlyConfigured(f"JOBMILL_CURRENCY_RATES: cannot use {path}: {error}") from error


@lru_cache(maxsize=1)
def _read(path: Path, modified: int) -> Rates:
    text = path.read_text(encoding="utf-8-sig")
    # A spreadsheet may save the file with semicolons or tabs.
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    lines = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = [[cell.strip() for cell in line] for line in lines if "".join(line).strip()]
    header = [name.upper() for name in rows[0]] if rows else []
    if len(rows) < 2 or "DATE" not in header:
        raise ValueError(
            'its first row must be like "Date, USD, JPY", and the next give a date and the rates.'
        )
    if any(any(row[len(header) :]) for row in rows):
        raise ValueError("it has more rates than currencies. Write decimals with a point.")
    days = [dict(zip(header, row, strict=False)) for row in rows[1:]]
    day, latest = max(((_day(cells.pop("DATE", "")), cells) for cells in days), key=itemgetter(0))
    per_euro = {code: _rate(code, cell) for code, cell in latest.items() if cell not in ("", "N/A")}
    return Rates(day, per_euro | {"EUR": Decimal(1)})


def _day(cell: str) -> date:
    if moment := parse_date(cell):
        return moment.date()
    raise ValueError(f'"{cell[:40]}" is not an unambiguous date. Write it as 2026-01-31.')


def _rate(code: str, cell: str) -> Decimal:
    if not re.fullmatch("[A-Z]{3}", code):
        raise ValueError(f'"{code[:40]}" is not a currency code.')
    if not re.fullmatch(r"\d{1,9}(?:\.\d{1,12})?(?:[eE][+-]?0?\d)?", cell) or not Decimal(cell):
        raise ValueError(
            f'the rate of {code}, "{cell[:40]}", is not a number above zero with a decimal point.'
        )
    return Decimal(cell)
