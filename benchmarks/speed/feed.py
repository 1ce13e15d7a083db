"""A generated WP Job Manager feed, with about 4 KB of varied HTML an item."""

import random
from functools import cache
from pathlib import Path

from tests.filled.vocabulary import FIELDS, WORDS, sentence

_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:job_listing="https://board.example">
<channel><title>A made-up board</title><link>https://board.example</link>
"""
_ITEM = """<item>
  <title>{title}</title>
  <link>https://board.example/job/{number}/?utm_source=rss</link>
  <guid isPermaLink="false">https://board.example/?post_type=job_listing&#038;p={number}</guid>
  <pubDate>Mon, 05 Jan 2026 {minute[0]:02}:{minute[1]:02}:{second:02} +0000</pubDate>
  <description><![CDATA[{summary} [&#8230;]]]></description>
  <content:encoded><![CDATA[{body}]]></content:encoded>
  <job_listing:company><![CDATA[{company}]]></job_listing:company>
  <job_listing:location><![CDATA[{places}]]></job_listing:location>
  <job_listing:job_type><![CDATA[{job_types}]]></job_listing:job_type>
  <job_listing:job_category><![CDATA[{categories}]]></job_listing:job_category>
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


def write_feed(path: Path, items: int, *, first: int = 0, changed_every: int = 0) -> Path:
    """The same arguments give the same file."""
    chance = random.Random(first)
    with path.open("w", encoding="utf-8") as file:
        file.write(_HEAD)
        for number in range(first, first + items):
            picked = {name: chance.choice(choices) for name, choices in FIELDS.items()}
            news = "<p>Now with a bonus.</p>" if changed_every and number % changed_every == 0 else ""
            pay = chance.randrange(30, 200)
            item = _ITEM.format(
                **picked,
                number=number,
                title="{levels} {skills} {roles}".format_map(picked),
                minute=divmod(chance.randrange(24 * 60), 60),
                second=chance.randrange(60),
                summary=sentence(chance),
                body="\n".join(chance.choices(_blocks(), k=14)) + news,
                company=f"{chance.choice(WORDS).title()} Ltd",
                salary=chance.choice(("", f"${pay},000 - ${pay + 20},000 per year", f"{pay}k EUR")),
            )
            file.write(item)
        file.write("</channel></rss>\n")
    return path
