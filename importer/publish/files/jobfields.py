"""The fields that neither RSS nor Indeed's XML has an element for. `importer.reading.formats.own` reads them."""

import json

from importer.publish.files.layout import Record
from importer.publish.files.xmltext import Pairs
from scheduler.process.console import json_value


def countries(record: Record) -> str:
    return ", ".join(dict.fromkeys([place["country"] for place in record["places"] if place["country"]]))


def further_fields(record: Record, stand_ins: dict[str, object]) -> Pairs:
    """`stand_ins` has the values that the format's own elements were given, by the name of the field.

    Where the listing lacks the field, the value was filled in, and must not be read back as the listing's own.
    """
    least, most, remote, extra = record["salaryMin"], record["salaryMax"], record["remote"], record["extra"]
    return (
        ("location", record["location"]),
        ("countries", countries(record)),
        ("workplace", record["workplace"]),
        ("remote", None if remote is None else "true" if remote else "false"),
        ("seniority", record["seniority"]),
        ("salary_min", least and json_value(least)),
        ("salary_max", most and json_value(most)),
        ("salary_currency", record["salaryCurrency"]),
        ("salary_period", record["salaryPeriod"]),
        ("tags", ", ".join(record["tags"])),
        ("company_logo", record["companyLogo"]),
        ("apply_url", record["applyLink"]),
        ("page_url", record["pageUrl"]),
        ("extra", extra and json.dumps(extra, ensure_ascii=False)),
        ("attribution", record["attribution"]["name"]),
        ("attribution_url", record["attribution"]["url"]),
        ("filled_in", " ".join([name for name, value in stand_ins.items() if value and not record[name]])),
    )


def best_link(record: Record) -> str | None:
    """The source's own page comes first, since sources ask to be linked to."""
    link: str | None = record["link"] or record["applyLink"] or record["pageUrl"]
    return link
