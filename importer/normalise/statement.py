"""What a feed said of one job, in the form that a copy keeps."""

import re
from dataclasses import dataclass
from itertools import compress
from operator import itemgetter
from typing import Any, Self

from importer.errors import BadItem
from importer.fields import FIELDS, FIELDS_BY_NAME, Kind, ListingFields
from importer.http.secrets import mask_echoes, mask_secrets
from importer.reading.item import Item
from importer.reading.raw import RawListing
from importer.reading.text.links import absolute_link

# No field's reader looks further than this into its text.
_LONGEST_VALUE = 40_000
_REFUSED_BY_POSTGRESQL = re.compile("[\0\ud800-\udfff]")
_LINKS = [field.name for field in FIELDS if field.kind is Kind.LINK]
_SETTINGS = ("default_company", "default_country", "date_format")
_FINISHED = "fields"
_UNSTATED = dict.fromkeys(RawListing._fields, "")
_in_raw_order = itemgetter(*RawListing._fields)


@dataclass(frozen=True, slots=True)
class Statement:
    """The item's own text, so that a better reading needs no fetch, and the settings that it is read by.

    Its links are absolute, its feed's secrets are masked, and its description is sanitised.
    """

    values: dict[str, Any]
    description: str | None

    @classmethod
    def of(cls, item: Item) -> Self:
        """Raises BadItem if the item is damaged or past a limit."""
        raw, context = item.raw, item.context
        if raw.fault:
            raise BadItem(mask_secrets(raw.fault, context.secrets))
        values = dict(zip(compress(raw._fields, raw), filter(None, raw), strict=True))
        values.pop("description", None)
        values["id" if raw.id else "source_id"] = item.source_id
        for name in _LINKS:
            if name in values:
                values[name] = mask_echoes(absolute_link(values[name], context.base_url), context.secrets)
        if "extra" in values:
            values["extra"] = mask_echoes(values["extra"], context.secrets)
        for name in _SETTINGS:
            if setting := getattr(context, name):
                values[name] = setting
        all_text = "".join(values.values())
        if len(all_text) > _LONGEST_VALUE or not all_text.isprintable():
            values = {name: _REFUSED_BY_POSTGRESQL.sub("", v[:_LONGEST_VALUE]) for name, v in values.items()}
        return cls(values, item.description)

    @classmethod
    def of_fields(cls, fields: ListingFields) -> Self:
        """For a copy whose text was never kept, so that only its finished fields are known."""
        known = {field.name: field.to_json(getattr(fields, field.name)) for field in FIELDS}
        description = known.pop("description")
        return cls({_FINISHED: {name: v for name, v in known.items() if v not in (None, [])}}, description)

    def raw(self) -> RawListing:
        """Without the description. It is empty if the text was never kept."""
        return RawListing._make(_in_raw_order(_UNSTATED | self.values))

    def finished_fields(self) -> ListingFields | None:
        """What `of_fields` was given, if it made this statement."""
        if _FINISHED not in self.values:
            return None
        known = {name: FIELDS_BY_NAME[name].from_json(v) for name, v in self.values[_FINISHED].items()}
        return ListingFields(description=self.description, **known)
