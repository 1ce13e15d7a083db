"""CSV as RFC 4180 has it, with the export's columns and then the channel's own.

CSV has no closing mark, so any number of whole rows would pass for the whole file. Hence the last cell of each
row stays open until more is written, and a file that stops early ends inside a quoted cell.
"""

from operator import itemgetter

from importer.publish import exports, spreadsheet
from importer.publish.files.jobfields import countries
from importer.publish.files.layout import Layout, Masthead, Record

_OWN_COLUMNS = ("countries", "pageUrl", "attributionUrl")
_LAST_COLUMN = "attribution"
_END_OF_ROW = '"\r\n'

_exported = itemgetter(*exports.COLUMNS)


def _head(masthead: Masthead) -> str:
    return spreadsheet.BYTE_ORDER_MARK + _open_row((*exports.COLUMNS, *_OWN_COLUMNS), _LAST_COLUMN)


def _item(record: Record) -> str:
    credit = record["attribution"]
    cells = (*_exported(record), countries(record), record["pageUrl"], credit["url"])
    return _END_OF_ROW + _open_row(cells, credit["name"])


def _open_row(cells: tuple[object, ...], last: str) -> str:
    """The last cell is a feed's name, which cannot hold a quote or begin as a formula does."""
    return f'{spreadsheet.row(cells)[:-2]},"{last}'


LAYOUT = Layout(
    "text/csv; charset=utf-8; header=present",
    _head,
    _item,
    _END_OF_ROW,
    broken_tail="\r\nERROR: this file is incomplete. Fetch it again.",
)
