"""The XML that Indeed defined, and that most aggregators take. It asks for CDATA in place of entities."""

from decimal import Decimal

from importer.publish import regions
from importer.publish.files import xmltext
from importer.publish.files.jobfields import best_link, further_fields
from importer.publish.files.layout import Layout, Masthead, Record
from importer.publish.files.xmltext import cdata_elements, iso_8601, rfc_822
from importer.reading.formats.own import GENERATOR

_REMOTE_TYPES = {"remote": "Fully remote", "hybrid": "Hybrid remote"}
_NOWHERE = {"city": None, "region": None, "country": None}


def _head(masthead: Masthead) -> str:
    about = (
        ("publisher", masthead.title),
        ("publisherurl", masthead.site),
        ("lastBuildDate", rfc_822(masthead.changed_at)),
        ("generator", GENERATOR),
    )
    return f"{xmltext.DECLARATION}<source>{cdata_elements(about)}\n"


def _item(record: Record) -> str:
    # The format has room for one place. The others stay in <location>.
    place = record["places"][0] if record["places"] else _NOWHERE
    link, date, salary = best_link(record), record["postedDate"] or record["createdAt"], _salary(record)
    job = (
        ("title", record["title"]),
        ("date", iso_8601(date)),
        ("referencenumber", record["_id"]),
        ("requisitionid", record["_id"]),
        ("url", link),
        ("company", record["company"]),
        ("sourcename", record["company"]),
        ("city", place["city"]),
        ("state", regions.in_address(place["region"])),
        ("country", place["country"]),
        ("postalcode", record["postalCode"]),
        ("description", record["description"]),
        ("salary", salary),
        ("jobtype", (record["jobType"] or "").replace("-", "").lower()),
        ("category", record["category"]),
        ("expirationdate", iso_8601(record["expiresAt"])),
        ("remotetype", _REMOTE_TYPES.get(record["workplace"])),
        *further_fields(record, {"link": link, "postedDate": date, "salary": salary}),
    )
    return f"<job>{cdata_elements(job)}</job>\n"


def _salary(record: Record) -> str | None:
    """As the feed wrote it, unless it gave only amounts or an operator has corrected them."""
    least, most = record["salaryMin"], record["salaryMax"]
    if not (least or most) or (record["salary"] and record["salaryOrigin"] == "feed"):
        return record["salary"] or None
    if least and most:
        amounts = _amount(least) if least == most else f"{_amount(least)} - {_amount(most)}"
    else:
        amounts = f"From {_amount(least)}" if least else f"Up to {_amount(most)}"
    period = record["salaryPeriod"] and f"per {record['salaryPeriod']}"
    return " ".join(filter(None, (amounts, record["salaryCurrency"], period)))


def _amount(amount: Decimal) -> str:
    return f"{amount:.2f}".removesuffix(".00")


LAYOUT = Layout("application/xml; charset=utf-8", _head, _item, "</source>\n", encode=xmltext.encode)
