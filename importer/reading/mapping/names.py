"""The fields that a mapping can fill."""

from importer.fields import FIELDS, camel_case

EXTRA = "extra."
# RawListing's name for each name that a mapping may use. `extra` is not here, since its names are the user's.
MAPPED_FIELDS = {
    camel_case(name): name
    for name in ("id", *(name for field in FIELDS for name in field.stated_as))
    if name != "extra"
}


def public_name(name: str) -> str:
    """One of FeedMapping's keys, as the user wrote it."""
    return name if name.startswith(EXTRA) else camel_case(name)
