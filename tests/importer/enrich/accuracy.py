"""Measures grouping with no database: python -m tests.importer.enrich.accuracy ADVERTS.jsonl

Each line of the file has an advert's `employer`, `title`, `location` and `text`. An alteration makes a board's
copy of it, which should be grouped. A trap makes another opening of the same employer, which should not.
"""

import html
import json
import random
import re
import sys
from collections import Counter
from dataclasses import fields
from pathlib import Path
from types import SimpleNamespace

import django


def changing(field, change):
    return lambda advert: advert | {field: change(advert[field], advert)}


def title(change):
    return changing("title", lambda text, advert: change.format_map(advert))


def text(change):
    return changing("description", lambda text, advert: change(text))


def cut(text, words, start=0):
    return " ".join(text.split()[start : start + words])


def shortened(title, advert):
    for word, short in (("Senior", "Snr"), ("Junior", "Jr."), ("Manager", "Mgr."), ("Vice President", "VP")):
        title = title.replace(word, short)
    return title


def respelled(location, advert):
    others = {
        "New York City": "NYC", "New York, NY": "New York", "San Francisco, CA": "San Francisco, California, USA",
        "United States": "USA", "United Kingdom": "UK", "Bengaluru": "Bangalore", "Munich": "München",
        "London": "Greater London", ", TX": ", Texas", " Office": "", " HQ": "", "Germany": "Deutschland",
    }  # fmt: skip
    return re.sub("|".join(others), lambda found: others[found[0]], location)


def as_read(location, advert):
    """A board that keeps only what a geocoder made of the place."""
    from importer.normalise.places import read_location

    places = read_location(location).places
    return "; ".join(f"{each.city}, {each.country}" for each in places if each.city) or location


INTRO = "{company} is looking for a {title} in {location}. Here is what they told us about the role:\n"
OUTRO = (
    "\nFound on a job board. Set up an alert to get more jobs like this one by e-mail, and never miss out."
)

ALTERATIONS = {
    "legal form": changing("company", lambda name, advert: f"{name.upper()} Pty. Ltd."),
    "company in words": changing("company", lambda name, advert: name.replace("-", " ").title() + " GmbH"),
    "short forms": changing("title", shortened),
    "capitals": changing("title", lambda text, advert: text.upper()),
    "other punctuation": changing(
        "title", lambda text, advert: re.sub(r", | \(|\)", " - ", text).strip(" -")
    ),
    "no punctuation": changing("title", lambda text, advert: re.sub(r"[,()|:]| -", "", text)),
    "(Remote)": title("{title} (Remote)"),
    "gender mark": title("{title} (f/m/x)"),
    "company first": title("{company}: {title}"),
    "place in title": title("{title} - {location}"),
    "sentence": title("{company} is hiring a {title} in {location}"),
    "terms in title": title("URGENT! {title} | Full-time | $120k-$150k"),
    "place respelled": changing("location", respelled),
    "place geocoded": changing("location", as_read),
    "first part of place": changing("location", lambda text, advert: text.split(",")[0]),
    "place with (Remote)": changing("location", lambda text, advert: f"{text} (Remote)"),
    "no place": changing("location", lambda text, advert: ""),
    "160 characters": text(lambda text: text[:160] + "..."),
    "unmarked cut": text(lambda text: text[:300]),
    "middle": text(lambda text: f"…{cut(text, 50, 120) or text}…"),
    "start and end": text(lambda text: f"{cut(text, 60)} [...] {cut(text, 10_000, -60)}"),
    "paragraph dropped": text(
        lambda text: "\n".join(p for n, p in enumerate(text.split("\n")) if n % 7 != 3)
    ),
    "paragraphs moved": text(lambda text: "\n".join(sorted(text.split("\n")))),
    "words shortened": text(lambda text: text.replace(" and ", " & ").replace("experience", "exp.")),
    "ASCII only": text(lambda text: text.encode("ascii", "ignore").decode()),
    "line ends lost": text(lambda text: text.replace("\n", "")),
    "markup": text(lambda text: f"<ul><li>{html.escape(text).replace(chr(10), '</li><li>')}</li></ul>"),
    "wrapped": changing("description", lambda text, advert: INTRO.format_map(advert) + text + OUTRO),
    "wrapped snippet": changing(
        "description", lambda text, advert: INTRO.format_map(advert) + text[:250] + "…" + OUTRO
    ),
    "wrapped unmarked cut": changing(
        "description", lambda text, advert: INTRO.format_map(advert) + text[:400] + OUTRO
    ),
}


def both(field, one, other):
    return lambda advert, stranger: [advert | {field: each.format_map(advert)} for each in (one, other)]


def sharing(build):
    """Two roles with one title and place. `build` puts a role's own text into the employer's boilerplate."""

    def trap(advert, stranger):
        boilerplate, role = cut(advert["description"], 200), stranger["description"]
        one, other = cut(role, 250, 100), cut(advert["description"], 90, 200)
        return [advert | {"description": build(boilerplate, each)} for each in (one, other)]

    return trap


def snippet_of_another(advert, stranger):
    opening = cut(advert["description"], 30)
    return [advert, advert | {"description": f"{opening} {cut(stranger['description'], 30, 150)}…"}]


TRAPS = {
    "II and III": both("title", "{title} II", "{title} III"),
    "level or none": both("title", "{title}", "{title} (L5)"),
    "senior or not": both("title", "Associate {title}", "Sr. Associate {title}"),
    "two teams": both("title", "{title}, Mobile", "{title}, Search"),
    "team or none": both("title", "{title}", "{title} - Enterprise"),
    "two languages": both("title", "{title} (German)", "{title} (French)"),
    "two markets": both("title", "{title} - Norway", "{title} - Peru"),
    "two shifts": both("title", "{title} (Day Shift)", "{title} (Night Shift)"),
    "two terms": both("title", "{title} (Full-time)", "{title} (Part-time)"),
    "contract or not": both("title", "{title}", "{title} (Contract)"),
    "C++ and C#": both("title", "C++ {title}", "C# {title}"),
    "two cities": both("location", "Austin, TX", "Dallas, TX"),
    "cities of one name": both("location", "Portland, OR", "Portland, ME"),
    "two remote countries": both("location", "Remote - US", "Remote - Canada"),
    "two shops": both("location", "Store 12, Leeds, UK", "Store 47, Leeds, UK"),
    "remote or office": both("location", "Remote", "Berlin Office"),
    "numbers in titles": both("title", "{title} (R-10432)", "{title} (R-10433)"),
    "numbers in texts": both("description", "{description} Req ID: 4410", "{description} Req ID: 4411"),
    "numbers first": both(
        "description", "Job ID JR-2024-17\n{description}", "Job ID JR-2024-18\n{description}"
    ),
    "two postings": both("link", "https://boards.greenhouse.io/x/jobs/1", "https://x.example/?gh_jid=2"),
    "two companies": both("company", "{company}", "{company} Capital"),
    "boilerplate around": sharing(lambda common, own: f"{cut(common, 100)} {own} {cut(common, 100, 100)}"),
    "boilerplate before": sharing(lambda common, own: f"{common} {own}"),
    "boilerplate after": sharing(lambda common, own: f"{own} {common}"),
    "one passage differs": sharing(lambda common, own: f"{common} {cut(own, 15)} {common}"),
    "snippet of another": snippet_of_another,
}


def are_grouped(*adverts):
    """Whether two adverts, alone on two feeds, make a group."""
    from django.utils import timezone

    from importer.enrich.groups import comparing
    from importer.enrich.groups.texts import Text
    from importer.enrich.models import Evidence
    from importer.listings.derivation import derive
    from tests.importer.enrich.market import statement

    copies = (SimpleNamespace(feed_name="", is_open=True, statement=statement("1", each)) for each in adverts)
    rows = [derive([copy], {}, timezone.now()) | {"id": "", "text_size": 0} for copy in copies]
    pair = [comparing.Advert(*(row[field.name] for field in fields(comparing.Advert))) for row in rows]
    if comparing.by_posting(*pair):
        return True
    if len({(row["company_key"], row["title_key"]) for row in rows}) > 1 or not comparing.headlines_agree(
        *pair
    ):
        return False
    verdict = comparing.by_advert(*pair, *(Text(row["description"]) for row in rows))
    return bool(verdict) and verdict.evidence < Evidence.POSSIBLE


def measure(adverts):
    chance, found, wrong = random.Random(0), Counter(), Counter()
    for advert in adverts:
        stranger = chance.choice([each for each in adverts if each["company"] != advert["company"]])
        found.update(name for name, alter in ALTERATIONS.items() if are_grouped(advert, alter(advert)))
        wrong.update(name for name, trap in TRAPS.items() if are_grouped(*trap(advert, stranger)))
    for names, counts, verb in ((ALTERATIONS, found, "found"), (TRAPS, wrong, "wrongly grouped")):
        for name in names:
            print(f"{name:24}{counts[name]:6} of {len(adverts)} {verb}")
        print(f"{'in all':24}{counts.total():6} of {len(adverts) * len(names)} {verb}\n")


def read(path):
    rows = map(json.loads, Path(path).read_bytes().splitlines())
    return [
        {"title": r["title"], "company": r["employer"], "location": r["location"], "description": r["text"]}
        for r in rows
    ]


if __name__ == "__main__":
    django.setup()
    measure(read(sys.argv[1]))
