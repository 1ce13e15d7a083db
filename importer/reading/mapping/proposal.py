"""Proposes which of a feed's paths fills which field, from their names alone."""

import re
import unicodedata
from collections.abc import Iterable

from importer.reading.mapping.names import MAPPED_FIELDS

# For each field, the names that publishers give it, the likeliest first. They are written as `_key` writes
# them: in lower case, without accents or spaces, and without a leading "job".
_NAMES = {
    "id": "id guid uuid reference referencenumber referenceno referenceid ref refno requisitionid reqid "
    "requisitionnumber externalid sourceid postingid vacancyid referenz referencia",
    "title": "title positiontitle postingtitle vacancytitle roletitle position role vacancy headline titel "
    "stellentitel stellenbezeichnung titre intitule poste titulo puesto functie job",
    "link": "link url postingurl permalink detailurl detailsurl href lien enlace",
    "applyLink": "applyurl applylink applicationurl applicationlink applyto apply",
    "description": "description descriptionhtml fulldescription body content details summary beschreibung "
    "stellenbeschreibung descriptif descripcion omschrijving",
    "company": "company employer hiringorganization hiringcompany organization organisation institution firma "
    "unternehmen arbeitgeber entreprise societe empresa bedrijf",
    "location": "location locations worklocation place office standort ort arbeitsort lieu ubicacion locatie",
    "city": "city town locality addresslocality stadt ville ciudad plaats",
    "region": "state province region addressregion county bundesland",
    "country": "country countrycode addresscountry land pays pais",
    "postalCode": "postalcode postcode zip zipcode plz postleitzahl codepostal",
    "jobType": "employmenttype type contracttype worktype employment contract anstellungsart contrat",
    "category": "category categories department function team industry kategorie abteilung categorie categoria",
    "salary": "salary salaryrange salarytext pay payrange payrate compensation wage gehalt salaire salario",
    "salaryMin": "salarymin minsalary minimumsalary salaryminimum salaryfrom paymin minpay payfrom minamount "
    "compensationmin salaryrangemin salarylow",
    "salaryMax": "salarymax maxsalary maximumsalary salarymaximum salaryto paymax maxpay payto maxamount "
    "compensationmax salaryrangemax salaryhigh",
    "salaryCurrency": "salarycurrency currency currencycode paycurrency compensationcurrency wahrung devise",
    "salaryPeriod": "salaryperiod payperiod salaryinterval salaryunit payinterval payfrequency salaryper",
    "remote": "remote isremote remotework remoteallowed telecommute homeoffice teletravail",
    "workplace": "workplace workplacetype remotetype workmode workmodel workarrangement locationtype",
    "seniority": "seniority senioritylevel experiencelevel careerlevel level",
    "postedDate": "posteddate dateposted postedat postedon posted postingdate postdate publishedat publishedon "
    "published publishdate publicationdate datepublished pubdate createdat created date datum fecha",
    "expiresAt": "expiresat expires expireson expirydate expiry expirationdate validthrough validuntil "
    "closingdate closedate closes deadline applicationdeadline applyby bewerbungsfrist datelimite",
    "companyLogo": "companylogo companylogourl employerlogo logo logourl",
    "tags": "tags tagstag keywords skills skillsskill",
    "cpc": "cpc bidcpc",
    "cpa": "cpa bidcpa",
}
_PARTS_OF_A_PLACE = ("city", "region", "country")
# Steps of a path that only wrap values, and so say nothing of what a value is.
_WRAPPER = re.compile(r"^(?:(?:job|jobs|posting|details|attributes|fields|properties|data)\.)+")
_PLACE = re.compile(r"^(?:(?:job|work)?(?:locations?|address|place|offices?|sites?)\.)+")
_LABEL = re.compile(r"(?<=.)\.?(?:displayname|name|label|value|text|html|rendered)$|(?<=link)\.href$")


def propose_fields(paths: Iterable[str], *, guess_title: bool = True) -> dict[str, str | list[str]]:
    """A mapping's "fields". With `guess_title`, "name" or "advertTitle" is the title if nothing fits better."""
    by_key: dict[str, str] = {}
    every_key = [(path, _keys(path)) for path in paths]
    # A whole name beats one that had to be shortened, so that "company" beats "company.label".
    for attempt in range(3):
        for path, keys in every_key:
            by_key.setdefault(keys[attempt], path)
    found: dict[str, str] = {}
    for field in dict.fromkeys([*_NAMES, *MAPPED_FIELDS]):
        names = _NAMES.get(field, field.lower()).split()
        if path := next((by_key[name] for name in names if name in by_key), ""):
            found[field] = path
    guess = by_key.get("name") or next(
        (by_key[key] for key in by_key if key.endswith(("title", "titel"))), ""
    )
    if "title" not in found and guess_title and guess:
        found["title"] = guess
    if "link" not in found and "applyLink" in found:
        found["link"] = found["applyLink"]
    fields: dict[str, str | list[str]] = {f: path for f, path in found.items() if f not in ("city", "region")}
    # Without a city or a country beside it, a "state" is as likely to be "open" as to be a place.
    if "location" not in found and ("city" in found or "country" in found):
        fields["location"] = [found[part] for part in _PARTS_OF_A_PLACE if part in found]
    return fields


def _keys(path: str) -> tuple[str, str, str]:
    """The path's name whole, without a last word such as "name", and without a wrapper such as "address"."""
    if path.startswith(".."):
        return "", "", ""
    plain = unicodedata.normalize("NFKD", re.sub(r"\(.*", "", path[:200])).casefold()
    steps = _WRAPPER.sub("", re.sub(r"[^a-z\d.]", "", plain.replace("/", ".")).strip("."))
    unlabelled = _LABEL.sub("", steps)
    in_place = _key(_PLACE.sub("", unlabelled))
    is_part = any(in_place in _NAMES[part].split() for part in (*_PARTS_OF_A_PLACE, "postalCode"))
    return _key(steps), _key(unlabelled), in_place if is_part else ""


def _key(steps: str) -> str:
    name = steps.replace(".", "")
    return name.removeprefix("job") or name
