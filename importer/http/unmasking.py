"""Puts a stored address's keys back into one that was shown with masks, and perhaps edited since."""

from importer.http.secrets import MASK, redact_url, split_url


def is_same_site(one: str, other: str) -> bool:
    """Whether a key that was given for one address may go to the other. From http to https, it may."""
    before, after = split_url(one.lower()), split_url(other.lower())
    return before["host"] == after["host"] and after["scheme"] in (before["scheme"], "https://")


def with_stored_keys(shown: str, stored: str) -> str | None:
    """The whole address, or None if a mask stands for no stored key. A key never moves to another host."""
    masked = redact_url(stored)
    if shown == masked:
        return stored
    if MASK not in shown:
        return shown
    if not is_same_site(stored, shown):
        return None
    given, whole, hidden = split_url(shown), split_url(stored), split_url(masked)
    user = whole["user"] or MASK if given["user"] == MASK else given["user"]
    path = _restored(given["path"], hidden["path"], whole["path"], "/")
    query = _restored(given["query"], hidden["query"], whole["query"], "&")
    address = given["scheme"] + (user and f"{user}@") + given["host"] + path + (query and f"?{query}")
    return None if MASK in address else address + (given["fragment"] and f"#{given['fragment']}")


def _restored(given: str, hidden: str, whole: str, separator: str) -> str:
    """A masked piece, such as `token=***`, is put back if exactly one stored piece is shown that way."""
    if given == hidden:
        return whole
    shown = hidden.split(separator)
    originals = dict(zip(shown, whole.split(separator), strict=False))
    return separator.join(
        originals[each] if shown.count(each) == 1 else each for each in given.split(separator)
    )
