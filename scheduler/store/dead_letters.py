"""Tells which dead letters have the same cause."""

from django.db.models import F, Func, TextField, Value

# An HTTP status or an error number names the cause, so it is matched first and kept.
_KEPT = (
    r"\m(?:HTTP(?: ?Error)?:?|status(?: code)?:?|answered(?: with)?|Errno) \d{1,3}\M"
    r"|\m\d{3} (?:Client|Server) Error"
)
# UUIDs, then any word that holds a digit and only hexadecimal digits, then any other number.
_VARYING = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\m(?:0x)?[a-f]*\d[0-9a-f]*(?:\.\d+)*\M|\d+"


def _replace(text: F | Func, pattern: str, replacement: str) -> Func:
    arguments = (Value(pattern), Value(replacement), Value("gi"))
    return Func(text, *arguments, function="regexp_replace", output_field=TextField())


# A task's error with "#" in place of its ids and numbers. The second step takes the mark off what was kept.
ERROR_KIND = _replace(
    _replace(F("error"), f"({_KEPT})|{_VARYING}", r"\1#"), r"(\d|\d (?:Client|Server) Error)#", r"\1"
)
