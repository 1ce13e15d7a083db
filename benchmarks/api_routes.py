"""Times the API's routes on a database that `benchmarks.large_database` has filled.

JOBMILL_HOME=/var/tmp/large python -m benchmarks.api_routes
"""

import os
import statistics
import time
import uuid

import django

from benchmarks.vocabulary import WORDS

ROUNDS = 20
LISTING_QUERIES = (
    *("", "limit=100", "page=22000", "page=44000", "status=closed", "status=all&page=25000"),
    *("source=feed_1", "source=feed_1&page=4000", "source=feed_150", "source=none"),
    *("category=engineering", "category=engineering&page=10000", "category=none"),
    *("remote=true&jobType=Contract", "minSalary=200000", "minSalary=9999999", "postedSince=2999-01-01"),
    *(
        "company=company7",
        "company=none",
        "location=remote",
        "location=reykjavik",
        "location=remote&company=none",
    ),
    *("search=ref12345", "search=nowhere", "search=the", "search=the&page=200", "search=the&page=500"),
    *(f"search={WORDS[rank]}" for rank in (100, 300, 600, 1_500, 3_000, 10_000)),
    *("search=c%2B%2B", "search=node.js", "search=senior python engineer", "search=haskell nurse"),
    *('search="data engineer"', 'search="machine learning"', 'search="of the"', 'search="flexible benefits"'),
    *("search=-senior", "search=-the", "search=the -and", 'search=-"of the"', "search=rust OR haskell"),
    *("search=the&source=feed_150", "search=the&source=feed_1", "search=the&minSalary=9999999"),
    *("search=python&remote=true&category=sales", f'search="{WORDS[60]} {WORDS[70]}"'),
)
PATHS = (
    *(f"jobs?{query}" for query in LISTING_QUERIES),
    *(f"jobs/{12_345:024x}", "jobs/changes?cursor=500000", "jobs/stats", "delivery/status"),
    *(f"jobs/import-history?{query}" for query in ("", "page=2500", "source=feed_7&status=failed")),
)


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    django.setup()
    from django.test import Client

    from config.local import startup
    from dashboard.api import tokens

    startup.prepare("api_routes", with_mongodb=False)
    token, secret = tokens.create(f"benchmark-{uuid.uuid4()}")
    client = Client(headers={"Authorization": f"Bearer {secret}", "Host": "localhost"})
    print("median     p95  path (times in ms)")
    for path in PATHS:
        times = []
        for _ in range(ROUNDS):
            started = time.perf_counter()
            response = client.get(f"/api/{path}")
            times.append(1000 * (time.perf_counter() - started))
        p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
        print(f"{statistics.median(times):6.0f}  {p95:6.0f}  {path}  {response.json().get('error', '')}")
    token.delete()


if __name__ == "__main__":
    main()
