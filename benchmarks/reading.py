"""Reading and hashing speed, which is all that an unchanged item costs: `python -m benchmarks.reading`."""

import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from importer.feeds.limits import Limits
from importer.feeds.reading import Source, open_feed

ITEMS = 10_000
RUNS = 9

_BODY = (
    "<p>We’re hiring a <strong>careful engineer</strong> to build R&amp;D tools — "
    "and to look after them well.</p>\n"
)
_START = """<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"
 xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:job_listing="https://board.example"><channel>
"""


def item(number: int) -> str:
    """4 KB, as WP Job Manager writes it."""
    return f"""<item>
<title>Engineer {number} &#8211; Tools</title>
<link>https://board.example/job/engineer-{number}/</link>
<dc:creator><![CDATA[admin]]></dc:creator>
<pubDate>Tue, 03 Mar 2026 04:00:00 +0000</pubDate>
<guid isPermaLink="false">https://board.example/?post_type=job_listing&#038;p={number}</guid>
<description><![CDATA[{_BODY * 2}]]></description>
<content:encoded><![CDATA[{_BODY * 28}]]></content:encoded>
<job_listing:location><![CDATA[Berlin]]></job_listing:location>
<job_listing:job_type><![CDATA[Full Time]]></job_listing:job_type>
<job_listing:company><![CDATA[Company {number % 100}]]></job_listing:company>
</item>
"""


def items_per_cpu_second(path: Path) -> float:
    started = time.process_time()
    with open_feed(Source(str(path), is_file=True), Limits()) as reading:
        count = sum(map(len, reading.batches(500)))
    return count / (time.process_time() - started)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        feed = Path(folder, "feed.xml")
        feed.write_text(_START + "".join(map(item, range(ITEMS))) + "</channel></rss>", encoding="utf-8")
        rates = [items_per_cpu_second(feed) for _ in range(RUNS)]
    print(f"{statistics.median(rates):,.0f} items/s (from {min(rates):,.0f} to {max(rates):,.0f})")
