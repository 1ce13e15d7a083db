"""Text in XML. It is written as strings, since building a tree for each listing takes twice as long."""

from collections.abc import Iterable
from datetime import UTC, datetime
from email.utils import format_datetime

DECLARATION = '<?xml version="1.0" encoding="utf-8"?>\n'

Pairs = Iterable[tuple[str, object]]

_FORBIDDEN_CONTROLS = bytes(code for code in range(32) if code not in b"\t\n\r")
_TO_SPACES = bytes.maketrans(_FORBIDDEN_CONTROLS, b" " * len(_FORBIDDEN_CONTROLS))


def encode(text: str) -> bytes:
    """UTF-8, without the characters that XML 1.0 cannot hold. A space takes their place, so no "]]>" forms."""
    return text.replace("\ufffe", " ").replace("\uffff", " ").encode().translate(_TO_SPACES)


def escaped(text: str) -> str:
    """For an element's content, or an attribute in double quotes."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


def elements(pairs: Pairs) -> str:
    """An element for each name whose value is neither None nor empty."""
    return "".join([f"<{name}>{escaped(str(value))}</{name}>" for name, value in pairs if value])


def cdata_elements(pairs: Pairs, prefix: str = "") -> str:
    """Like `elements`, with each value in a CDATA section."""
    return "".join(
        [
            f"<{prefix}{name}><![CDATA[{_in_cdata(str(value))}]]></{prefix}{name}>"
            for name, value in pairs
            if value
        ]
    )


def _in_cdata(text: str) -> str:
    # Looking for one character is many times quicker than looking for three.
    return text.replace("]]>", "]]]]><![CDATA[>") if "]" in text else text


def rfc_822(moment: datetime) -> str:
    return format_datetime(moment.astimezone(UTC), usegmt=True)


def iso_8601(moment: datetime | None) -> str | None:
    return f"{moment.astimezone(UTC).isoformat(timespec='seconds')[:19]}Z" if moment else None
