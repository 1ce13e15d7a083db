"""The job search of Germany's Bundesagentur für Arbeit, in versions 4 and 6 of its interface."""

from base64 import b64encode
from urllib.parse import quote

from importer.reading.item import RawListing
from importer.reading.page import joined
from importer.reading.platforms.addresses import endpoint, origin, path, with_defaults
from importer.reading.platforms.declaration import Checked, Entry, Kind, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import next_by_page, number, rows_of
from importer.reading.platforms.values import PayRange, one_country, places, spanned
from importer.reading.syntax.jsontree import Node

_API = "/jobboerse/jobsuche-service/pc/v6/jobs"
# The agency's own site sends this client name with every request. It is public, and the same for everyone.
_HEADERS = {"Accept": "application/json", "X-API-Key": "jobboerse-jobsuche"}
_KINDS = {"AUSBILDUNG": "apprenticeship", "PRAKTIKUM_TRAINEE": "internship", "SELBSTAENDIGKEIT": "freelance"}
_PERIODS = {"JAHRESGEHALT": "year", "MONATSGEHALT": "month", "STUNDENLOHN": "hour"}
_COUNTRIES = {
    "Deutschland": "Germany",
    "Oesterreich": "Austria",
    "Österreich": "Austria",
    "Schweiz": "Switzerland",
}


def _first_request(address: str) -> Request:
    return Request(with_defaults(endpoint(address, "/jobs", _API), page=1, size=100), headers=_HEADERS)


def _read_list(answer: Answer) -> ListPage | None:
    root, url = answer.json, answer.request.url
    service = origin(url) + path(url).rpartition("/pc/")[0]

    def entry(item: Node) -> Entry:
        listing = _adapt(item)
        code = quote(b64encode(listing.id.encode(errors="replace")), safe="=")
        detail = Request(f"{service}/pc/v4/jobdetails/{code}", headers=_HEADERS)
        return Entry(listing, detail if url and code else None)

    total = number(root["maxErgebnisse"])
    # A search that finds nothing has no list at all.
    found = next((root[name] for name in ("ergebnisliste", "stellenangebote") if name in root), Node([]))
    rows = rows_of(found, (), entry)
    if rows is None or total is None:
        return None
    return ListPage(rows, next_by_page(answer, "page", len(rows), total))


def _read_detail(answer: Answer) -> RawListing | None:
    return _adapt(answer.json) if "stellenangebotsBeschreibung" in answer.json else None


def _adapt(item: Node) -> RawListing:
    reference = item.text("referenznummer", "refnr")
    addresses = [site["adresse"] for site in item["stellenlokationen"]] or list(item["arbeitsort"])
    low, high = item.text("gehaltsspanneVon", "festgehalt"), item.text("gehaltsspanneBis", "festgehalt")
    page = f"https://www.arbeitsagentur.de/jobsuche/jobdetail/{quote(reference, errors='replace')}"
    return RawListing(
        id=reference,
        link=page if reference else "",
        apply_link=item.text("externeURL", "externeUrl"),
        title=item.text("stellenangebotsTitel", "titel", "hauptberuf", "beruf"),
        description=item.text("stellenangebotsBeschreibung"),
        company=item.text("firma", "arbeitgeber"),
        location=places(joined(address.text("ort"), _country(address)) for address in addresses),
        country=one_country(map(_country, addresses)),
        postal_code=addresses[0].text("plz") if len(addresses) == 1 else "",
        job_type=_job_type(item),
        category=item.text("hauptberuf", "beruf"),
        posted_date=item.text("datumErsteVeroeffentlichung", "aktuelleVeroeffentlichungsdatum"),
        **spanned([PayRange(low, high, "EUR", _PERIODS.get(item.text("verguetungsangabe"), ""))]),
    )


def _country(address: Node) -> str:
    name = address.text("land").replace("_", " ").title()
    return _COUNTRIES.get(name, name)


def _job_type(item: Node) -> str:
    flags = [name for name in item.names() if item[name].value is True]
    return joined(
        _KINDS.get(item.text("stellenangebotsart"), ""),
        "temporary" if item.text("vertragsdauer") == "BEFRISTET" else "",
        "full-time" if "arbeitszeitVollzeit" in flags else "",
        "part-time" if any(flag.startswith("arbeitszeitTeilzeit") for flag in flags) else "",
    )


PLATFORM = Platform(
    name="bundesagentur",
    title="Bundesagentur für Arbeit",
    kind=Kind.SEARCH,
    example="https://www.arbeitsagentur.de/jobsuche/suche?was=Koch&wo=Berlin",
    checked=Checked.EDITED,
    addresses={
        r"(?:www\.)?arbeitsagentur\.de/jobsuche/suche(?P<query>\?[^#]*)": f"https://rest.arbeitsagentur.de{_API}{{query}}",
        r"rest\.arbeitsagentur\.de/jobboerse/jobsuche-service/pc/v\d+(?:/app)?/jobs": "",
    },
    first_request=_first_request,
    read_list=_read_list,
    read_detail=_read_detail,
    is_snapshot=False,
    remark="It needs no key of your own.",
)
