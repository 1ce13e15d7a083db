"""A seeded fuzzer for the parsers and repairers: it looks for crashes, and for cost that outgrows the input.

Each case takes a fixture, and repeats a few pieces of syntax very often at one or two places in it.
For a longer run than the suite's: python -m tests.importer.reading.fuzzing FIRST_SEED COUNT
"""

import random
import sys
import time
import tracemalloc
from contextlib import suppress
from typing import NamedTuple
from unittest.mock import patch

from importer.errors import FeedError
from importer.reading.syntax import jsontree
from tests.importer.reading.helpers import FEEDS, mapping_of, read

# "§" becomes a running number, since many parsers are quick only while names repeat.
PIECES = [
    *"<>&\"'\\{}[],;:/=-.#@*_`( \n\r\t\0\x92aé1",
    *("\u0301\u0316", "\u0f73", "Ã©", "\ufdd0", "\ufeff", ", ", " @", "?a=", "&a§=", "utm_", "Location:", "end="),
    *("<p>", "<b>", "<b a§>", "<a href=x§>", "</p>", "<div>", "<table>", "<svg>", "<a ", "<script>", "<br>"),
    *("&lt;p&gt;", "&lt;b a§&gt;", "&lt;div&gt;", "&amp;", "amp;", "&#1;", "&nbsp;"),
    *("<!--", "-->", "<?", "<![CDATA[", "]]>"),
    *("<x/>", "<x§/>", "<x>", "</x>", ' a§="1"', ' xmlns:a§="u"', "<category>a§</category>", "<i itemprop=a>"),
    *('"k§":1,', "{},", "[],", '"a",', '{"name":"a§"},', '"ab\n",', "\\u0301\\u0316", "\\ud83d", "a,b\n"),
]  # fmt: skip
SMALL, LARGE = 2000, 16_000
# Eight times the input costs eight times as much if all is linear, and 64 times if anything is quadratic.
MOST_GROWTH = 24
# Below these, a difference is noise.
SECONDS_OF_NO_CONCERN, BYTES_OF_NO_CONCERN = 0.25, 20_000_000


class Cost(NamedTuple):
    seconds: float
    memory: int
    stored: int
    size: int


def case(seed, repeats):
    chance = random.Random(seed)
    fixture = chance.choice(FEEDS)
    text = fixture.read_text("utf-8")
    # Most parsers' states begin just after one of these characters.
    places = [place + 1 for place, character in enumerate(text) if character in '>"[{,\n ']
    for place in sorted(chance.choices(places, k=chance.choice([1, 1, 2])), reverse=True):
        start, *repeated = chance.choices(PIECES, k=chance.choice([2, 2, 3, 4]))
        run = "".join("".join(repeated).replace("§", str(number)) for number in range(repeats))
        text = text[:place] + chance.choice(["", start]) + run + text[place:]
    return text.encode(), mapping_of(fixture)


def cost(seed, repeats, traced=False):
    """Anything but a FeedError is a crash, and is raised. Only Python's own memory can be traced."""
    content, mapping = case(seed, repeats)
    stored = 0
    if traced:
        tracemalloc.start()
    try:
        started = time.process_time()
        # Every other case reads its JSON as a large document is read.
        with suppress(FeedError), patch.object(jsontree, "_LARGEST_LOADED", seed % 2 * 10**9):
            stored = sum(
                len(listing.description or "") for listing in read(content, mapping=mapping).listings
            )
        return Cost(time.process_time() - started, tracemalloc.get_traced_memory()[1], stored, len(content))
    finally:
        tracemalloc.stop()


def faults(seed):
    small, large = cost(seed, SMALL), cost(seed, LARGE)
    if large.stored > 25 * large.size:
        yield f"seed {seed}: {large.size:,} bytes are stored as {large.stored:,} characters"
    # A second measurement rules out a library being loaded, or a busy machine.
    most_seconds = max(SECONDS_OF_NO_CONCERN, MOST_GROWTH * small.seconds)
    if large.seconds > most_seconds and (again := cost(seed, LARGE + 1)).seconds > most_seconds:
        yield f"seed {seed}: the time grows from {small.seconds:.2f} s to {again.seconds:.2f} s"
    if (
        seed % 5 == 0
        and (memory := cost(seed, LARGE, traced=True).memory) > BYTES_OF_NO_CONCERN + 100 * large.size
    ):
        yield f"seed {seed}: {large.size:,} bytes take {memory:,} in memory"


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    found = 0
    for seed in range(first, first + count):
        try:
            sentences = list(faults(seed))
        except Exception as error:
            sentences = [f"seed {seed}: {error!r:.200}"]
        found += len(sentences)
        print(*sentences, sep="\n", end="\n" if sentences else "", flush=True)
    sys.exit(f"{found} faults" if found else 0)
