"""RSS 2.0. The job's fields have the prefix and the names of WP Job Manager's, which importers know."""

from importer.publish.files import xmltext
from importer.publish.files.jobfields import best_link, further_fields
from importer.publish.files.layout import Layout, Masthead, Record
from importer.publish.files.xmltext import cdata_elements, elements, escaped, iso_8601, rfc_822
from importer.reading.formats.own import GENERATOR

_ROOT = (
    '<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom" xmlns:dc="http://purl.org/dc/elements/1.1/" '
    'xmlns:job_listing="urn:jobmill:listing">'
)


def _head(masthead: Masthead) -> str:
    address = masthead.address_of("rss.xml")
    about = (
        ("title", masthead.title),
        ("link", masthead.site or address),
        ("description", masthead.description),
        ("lastBuildDate", rfc_822(masthead.changed_at)),
        ("generator", GENERATOR),
    )
    itself = f'<atom:link href="{escaped(address)}" rel="self" type="application/rss+xml"/>'
    return f"{xmltext.DECLARATION}{_ROOT}\n<channel>{elements(about)}{itself}\n"


def _item(record: Record) -> str:
    # Slack and some readers tell a new item by its date, so one without a date takes that of its import.
    link, date = best_link(record), record["postedDate"] or record["createdAt"]
    standard = (
        ("title", record["title"]),
        ("link", link),
        ("pubDate", rfc_822(date)),
        ("category", record["category"]),
        ("dc:creator", record["company"]),
    )
    job = (
        ("company", record["company"]),
        ("job_type", record["jobType"]),
        ("job_category", record["category"]),
        ("salary", record["salary"]),
        ("postal_code", record["postalCode"]),
        ("expires_at", iso_8601(record["expiresAt"])),
        *further_fields(record, {"link": link, "postedDate": date}),
    )
    name, site = record["attribution"]["name"], record["attribution"]["url"]
    # The element needs an address. The feed's own may hold a key, so it is that of the source's site.
    source = f'<source url="{escaped(site)}">{escaped(name)}</source>' if site else ""
    return (
        f'<item>{elements(standard)}<guid isPermaLink="false">{record["_id"]}</guid>{source}'
        f"{cdata_elements([('description', record['description'])])}"
        f"{cdata_elements(job, 'job_listing:')}</item>\n"
    )


LAYOUT = Layout(
    "application/rss+xml; charset=utf-8", _head, _item, "</channel></rss>\n", encode=xmltext.encode
)
