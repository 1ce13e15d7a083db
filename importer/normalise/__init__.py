"""From an item as the publisher wrote it to fields that are clean and safe to store."""

from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from importer.errors import BadItem
from importer.fields import WIRE_NAMES, ListingFields
from importer.http.secrets import mask_echoes, mask_secrets
from importer.normalise.dates import parse_date
from importer.normalise.employment import is_remote, type_and_category
from importer.normalise.pay.salary import read_salary
from importer.reading.text.links import clean_link
from importer.reading.text.plain import plain_text

if TYPE_CHECKING:
    from importer.reading.item import Item

# A publisher that leaves out its time zone can be this far ahead of UTC.
_CLOCK_ALLOWANCE = timedelta(days=1)
# A remote role may list every country, and a rule must find the last of them.
_LOCATION_LENGTH = 4000


def normalise(item: "Item", now: datetime) -> ListingFields:
    """Raises BadItem if there is no listing to be had. An unreadable field is only left empty."""
    raw, context = item.raw, item.context
    if raw.fault:
        raise BadItem(mask_secrets(raw.fault, context.secrets))
    title = plain_text(raw.title)
    if not title:
        raise BadItem("The item has no title.")
    source_id = item.source_id
    location = (plain_text(raw.location, _LOCATION_LENGTH) or "").strip(" ,;") or None
    job_type, category = type_and_category(plain_text(raw.job_type), plain_text(raw.category))
    salary_text = plain_text(raw.salary)
    salary = read_salary(salary_text, raw.salary_min, raw.salary_max, raw.salary_currency, raw.salary_period)
    posted = parse_date(raw.posted_date, context.date_format)
    return ListingFields(
        source_id=source_id,
        external_id=source_id if raw.id else None,
        title=title,
        description=item.description,
        company=plain_text(raw.company) or plain_text(context.default_company or ""),
        location=location,
        job_type=job_type,
        category=category,
        salary=salary_text,
        salary_min=salary.minimum,
        salary_max=salary.maximum,
        salary_currency=salary.currency,
        salary_period=salary.period,
        remote=is_remote(raw.remote, f"{location or ''}; {raw.job_type[:100]}"),
        link=clean_link(mask_echoes(item.link, context.secrets)),
        posted_date=posted if posted and posted <= now + _CLOCK_ALLOWANCE else None,
        expires_at=parse_date(raw.expires_at, context.date_format),
    )


def unread_values(item: "Item", fields: ListingFields) -> tuple[str, ...]:
    """A sentence for each value that the item gives and that was left empty."""
    expected = {
        "link": "an http(s) address",
        "posted_date": "an unambiguous date in the past",
        "expires_at": "an unambiguous date",
        "salary_min": "an amount",
        "salary_max": "an amount",
    }
    notes = [
        f'{WIRE_NAMES[name]} is left empty: "{item.excerpt()[WIRE_NAMES[name]]}" is not {kind}.'
        for name, kind in expected.items()
        if getattr(fields, name) is None and getattr(item.raw, name).strip("0.")
    ]
    if any("\ufffd" in value for value in item.raw):
        notes.append("Some characters are lost (\ufffd): the feed may not be in the encoding that it states.")
    return tuple(notes)
