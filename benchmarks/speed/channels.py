"""A channel's long files, and what other requests notice of them."""

import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles

import psutil
import requests
from django.db import connection

from benchmarks.speed.stage import Stage, table
from dashboard.api import tokens
from importer.listings.models import Listing
from importer.publish.channels import operations
from tests.filled.large_database import fill

# One stored listing in ten is closed and one is a duplicate, so this many give a channel of 200,000.
STORED = 251_000
ORIGINALS = 1_000
# Each of these stands once in the file for each listing.
MARKS = {"indeed.xml": b"</job>\n", "jobs.csv": b'"\r\n0000'}
PAUSE_SECONDS = 0.1


def channel_files(stage: Stage, stored: int = STORED) -> None:
    """a channel of 200,000 listings, gzipped: alone, and with /api/jobs asked again every 0.1 s"""
    fill_by_copying(stored)
    settings = {"page_template": "https://board.example/jobs/{id}", "tracking": {"utm_source": "board"}}
    count = operations.add("all", public=True, **settings).listings().count()  # type: ignore[arg-type]
    token = tokens.create("benchmark", can_write=False)[1]

    server, site = stage.serve()

    def other_request() -> float:
        time.sleep(PAUSE_SECONDS)
        return _milliseconds(f"{site}/api/jobs", {"Authorization": f"Bearer {token}"}, 200)

    idle = [other_request() for _ in range(25)][5:]
    (worker,) = server.children()
    print(f"{count:,} listings. At rest: /api/jobs {_spread(idle)} ms, the server {_megabytes(worker)} MB.\n")
    rows = []
    for name, mark in MARKS.items():
        address = f"{site}/channels/all/{name}"
        alone = _download(address, mark)[0]
        peak, used = 0, sum(worker.cpu_times()[:2])
        waits: list[float] = []
        with ThreadPoolExecutor(1) as reader:
            download = reader.submit(_download, address, mark)
            while not download.done() or len(waits) < 2:
                waits.append(other_request())
                peak = max(peak, _megabytes(worker))
        seconds, found, size, tag = download.result()
        assert found == count, f"{name} has {found:,} listings"
        used = sum(worker.cpu_times()[:2]) - used
        unchanged = median(_milliseconds(address, {"If-None-Match": tag}, 304) for _ in range(3))
        rates = (f"{count / alone:,.0f}", f"{count / seconds:,.0f}", f"{used:.1f}", f"{size / 2**20:,.0f}")
        rows.append((name, *rates, peak, _spread(waits), f"{unchanged:.0f}"))
    headings = (
        "file",
        "a second, alone",
        "with requests",
        "server's CPU, s",
        "MB unpacked",
        "server's peak MB",
    )
    table((*headings, "/api/jobs meanwhile, ms (median, 95th)", "a 304, ms"), rows)


def fill_by_copying(stored: int) -> None:
    """Making each listing afresh, with its search index, would take far longer than all that is measured."""
    fill(listings=ORIGINALS, logs=1, tasks=1)
    own = {
        "id": "lpad(to_hex(copy * %(originals)s + ('x' || right(id, 8))::bit(32)::int), 24, '0')",
        # Copies of a listing lie far apart in the file, or it would be too easy to compress.
        "posted_date": "posted_date - copy * interval '100 days'",
    }
    fields = (
        each for each in Listing._meta.concrete_fields if not each.generated and each.name != "sequence"
    )
    values = {str(each.column): own.get(each.name, each.column) for each in fields}
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT indexname FROM pg_indexes WHERE tablename = 'feeds_listing' AND indexdef ~ 'USING gi'"
        )
        cursor.execute(f"DROP INDEX {', '.join(name for (name,) in cursor.fetchall())}")
        cursor.execute(
            f"""INSERT INTO feeds_listing ({", ".join(values)}) SELECT {", ".join(map(str, values.values()))}
            FROM generate_series(1, %(copies)s) AS copy, feeds_listing""",
            {"originals": ORIGINALS, "copies": stored // ORIGINALS - 1},
        )
        cursor.execute("VACUUM ANALYZE feeds_listing")
        cursor.execute("CHECKPOINT")


def _download(address: str, mark: bytes) -> tuple[float, int, int, str]:
    """Gives the seconds, the number of marks, the size and the tag. Unpacking is left until the clock stops."""
    started = time.monotonic()
    with requests.get(address, headers={"Accept-Encoding": "gzip"}, stream=True) as response:
        response.raise_for_status()
        pieces = list(response.raw.stream(2**20, decode_content=False))
    seconds, unpacker = time.monotonic() - started, zlib.decompressobj(16 + zlib.MAX_WBITS)
    found, size, rest = 0, 0, b""
    for text in map(unpacker.decompress, pieces):
        size, text = size + len(text), rest + text
        found, rest = found + text.count(mark), text[1 - len(mark) :]
    assert unpacker.eof
    return seconds, found, size, response.headers["ETag"]


def _milliseconds(address: str, headers: dict[str, str], status: int) -> float:
    started = time.monotonic()
    assert requests.get(address, headers=headers).status_code == status
    return 1000 * (time.monotonic() - started)


def _spread(times: list[float]) -> str:
    return f"{median(times):.0f}, {quantiles(times, n=20, method='inclusive')[-1]:.0f}"


def _megabytes(process: psutil.Process) -> int:
    return process.memory_info().rss // 2**20
