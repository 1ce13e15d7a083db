"""A generated WP Job Manager feed, with real places, about 4 KB of varied HTML an item, and pay in a third of those."""

import random
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import pycountry
from babel.core import get_global
from babel.dates import get_timezone_location

from tests.filled.vocabulary import FIELDS, WORDS, sentence

_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:job_listing="https://board.example">
<channel><title>A made-up board</title><link>https://board.example</link>
"""
_ITEM = """<item>
  <title>{title}</title>
  <link>{link}</link>
  <guid isPermaLink="false">https://board.example/?post_type=job_listing&#038;p={id}</guid>
  <pubDate>Mon, 05 Jan 2026 {time} +0000</pubDate>
  <description><![CDATA[{summary} [&#8230;]]]></description>
  <content:encoded><![CDATA[{description}]]></content:encoded>
  <job_listing:company><![CDATA[{company}]]></job_listing:company>
  <job_listing:location><![CDATA[{location}]]></job_listing:location>
  <job_listing:job_type><![CDATA[{job_type}]]></job_listing:job_type>
  <job_listing:job_category><![CDATA[{category}]]></job_listing:job_category>
  <job_listing:salary><![CDATA[{salary}]]></job_listing:salary>
</item>
"""
_BLOCKS = (
    "<p>{} &#8211; {}.</p>",
    '<p style="margin:0"><strong>{}:</strong> {}&nbsp;&amp; more.</p>',
    "<h3>What you’ll do</h3>\n<ul>\n<li>{}</li>\n<li>{}</li>\n</ul>",
    '<div class="note"><p><em>{}</em><br>\n<a href="https://board.example/about?a=1&amp;b=2">{}</a></p></div>',
)


@cache
def _blocks() -> list[str]:
    chance = random.Random(0)
    return [chance.choice(_BLOCKS).format(sentence(chance), sentence(chance)) for _ in range(20_000)]


@cache
def _places() -> list[str]:
    """The cities that time zones are named after, each with its country: some hundreds, from all over."""
    zones = sorted(get_global("zone_territories").items())
    countries = ((zone, pycountry.countries.get(alpha_2=code)) for zone, code in zones)
    return [
        f"{get_timezone_location(zone, 'en', return_city=True)}, {land.name}"
        for zone, land in countries
        if land
    ]


def listings(count: int, *, first: int = 0, blocks: int = 14) -> Iterator[dict[str, str]]:
    """The same arguments give the same listings."""
    chance = random.Random(first)
    for number in range(first, first + count):
        picked = {name: chance.choice(choices) for name, choices in FIELDS.items()}
        pay = chance.randrange(30, 200)
        stated = f"<p>The salary for this role is ${pay},000 - ${pay + 20},000 a year.</p>"
        yield {
            "id": str(number),
            "link": f"https://board.example/job/{number}/?utm_source=rss",
            "title": "{levels} {skills} {roles}".format_map(picked),
            "time": "{:02}:{:02}:{:02}".format(*map(chance.randrange, (24, 60, 60))),
            "summary": sentence(chance),
            "description": "\n".join(chance.choices(_blocks(), k=blocks)) + stated * (number % 3 == 0),
            "company": f"{chance.choice(WORDS).title()} Ltd",
            "location": chance.choice((picked["places"], chance.choice(_places()))),
            "job_type": picked["job_types"],
            "category": picked["categories"],
            "salary": ("", f"${pay},000 - ${pay + 20},000 per year", f"{pay}k EUR")[number % 3],
        }


def write_feed(path: Path, items: int, *, first: int = 0, changed_every: int = 0) -> Path:
    changed = (
        listing | {"description": listing["description"] + "<p>Now with a bonus.</p>"}
        if changed_every and int(listing["id"]) % changed_every == 0
        else listing
        for listing in listings(items, first=first)
    )
    return write_items(path, changed)


def write_second_feed(path: Path, items: int) -> Path:
    """Another board, which carries a fifth of the first one's jobs under links and spellings of its own."""
    reposted = (
        listing
        | {
            "link": f"https://other.example/{listing['id']}",
            "company": listing["company"].removesuffix(" Ltd"),
        }
        for listing in listings(items)
        if int(listing["id"]) % 5 == 0
    )
    return write_items(path, reposted)


def write_items(path: Path, items: Iterator[dict[str, str]]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.write(_HEAD)
        file.writelines(map(_ITEM.format_map, items))
        file.write("</channel></rss>\n")
    return path
