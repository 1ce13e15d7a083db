"""Made-up text whose words are as unevenly common as in real listings."""

import random
from itertools import accumulate, product

from importer.fields import JOB_TYPES


def _list(text: str) -> list[str]:
    return text.split("|")


# Each list runs from common to rare.
FIELDS = {
    "levels": _list("Senior|Junior|Lead|Staff|Principal|Associate|Graduate"),
    "skills": _list(
        "Software|Data|Sales|Product|Python|Marketing|Java|Support|Finance|Node.js|C++|.NET|C#|Security|Research"
        "|Machine Learning|Clinical|Logistics|Rust|Haskell"
    ),
    "roles": _list(
        "Engineer|Manager|Developer|Analyst|Specialist|Designer|Consultant|Director|Nurse|Lecturer"
    ),
    "places": _list(
        "Remote|New York, NY|London, UK|Berlin, Germany|Austin, TX|Paris, France|Toronto, Canada|São Paulo, Brazil"
        "|Zürich, Switzerland|Kraków, Poland|Nairobi, Kenya|Reykjavík, Iceland"
    ),
    "categories": _list("Engineering|Sales|Data Science|Design|Operations|Finance|Education|Health|Legal"),
    "job_types": list(JOB_TYPES),
}
# Locations for a filled database, each with the currency of its pay.
LOCATIONS = [
    tuple(entry.split("="))
    for entry in _list(
        "Remote=USD|New York, NY=USD|London, UK=GBP|Berlin, Germany=EUR|Remote (US)=USD|Austin, TX=USD"
        "|San Francisco, CA (Hybrid)=USD|Paris, France=EUR|Toronto, Canada=CAD|Remote, Europe=EUR|Chicago, IL=USD"
        "|Seattle, WA; Denver, CO=USD|Amsterdam, Netherlands (Hybrid)=EUR|Remote (Canada)=CAD|Boston, MA=USD"
        "|Munich, Germany (On-site)=EUR|Sydney, Australia=AUD|Madrid, Spain=EUR|Dublin, Ireland=EUR|Worldwide=USD"
        "|Vancouver, Canada=CAD|Manchester, UK=GBP|São Paulo, Brazil=BRL|Zürich, Switzerland=CHF|Newark, NJ=USD"
        "|Singapore=SGD|Lisbon, Portugal=EUR|Kraków, Poland=PLN|Potsdam, Germany=EUR|Nairobi, Kenya=KES"
        "|Oslo, Norway=NOK|Reykjavík, Iceland=ISK"
    )
]
_COMMON = _list(
    "the|and|to|of|with|you|our|team|work|experience|in|for|will|we|skills|customers|product|build|data|years"
    "|benefits|support|growth|management|communication|design|business|develop|quality|flexible"
)
_SYLLABLES = _list(
    "ba|ko|mi|ru|ten|sol|vax|dor|pli|gu|nef|tra|wo|zin|hum|cal|fo|jes|lum|qua|ri|sto|ven|yar|bel|dri"
)
WORDS = [*_COMMON, *map("".join, product(_SYLLABLES, repeat=3))]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def sentence(chance: random.Random) -> str:
    return " ".join(chance.choices(WORDS, cum_weights=_ZIPF, k=15)).capitalize()


def descriptions(count: int) -> list[str]:
    """HTML of about 2.7 KB and 300 words. The word of rank r in WORDS is in about 29/r of them."""
    chance = random.Random(0)
    return [
        "".join(f"<p>{sentence(chance)}.</p><ul><li>{sentence(chance)}</li></ul>" for _ in range(10))
        for _ in range(count)
    ]
