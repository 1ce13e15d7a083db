"""dlt's merge by COPY, its faster way to load, fed by lxml and nh3 so that it stores safe HTML too."""

import json
import os
import sys
import time
from collections.abc import Iterator
from email.utils import parsedate_to_datetime
from itertools import islice
from typing import Any
from urllib.parse import quote
from urllib.request import urlopen

import dlt
import nh3
from lxml import etree
from psycopg.conninfo import conninfo_to_dict


def items(url: str) -> Iterator[dict[str, Any]]:
    with urlopen(url) as answer:
        for _, item in etree.iterparse(answer, tag="item"):
            row = {etree.QName(child).localname: child.text for child in item}
            item.clear()
            yield row | {
                "description": nh3.clean(row.pop("encoded")),
                "pubDate": parsedate_to_datetime(row["pubDate"]),
            }


@dlt.resource(primary_key="guid", write_disposition="merge")
def adverts(url: str) -> Iterator[list[dict[str, Any]]]:
    rows = items(url)
    while batch := list(islice(rows, 500)):
        yield batch


if __name__ == "__main__":
    address = conninfo_to_dict(os.environ["DATABASE_URL"])
    destination = dlt.destinations.postgres(
        {
            "database": address["dbname"],
            "username": address["user"],
            "password": "unused",
            "host": quote(str(address["host"]), safe=""),
        }
    )
    pipeline = dlt.pipeline("peer", pipelines_dir="dlt", destination=destination, dataset_name="peer")
    pipeline.sync_destination()
    started = time.monotonic()
    pipeline.run(adverts(sys.argv[1]), loader_file_format="csv")
    seconds = time.monotonic() - started
    with pipeline.sql_client() as client:
        print(
            json.dumps({"seconds": seconds, "rows": client.execute_sql("SELECT count(*) FROM adverts")[0][0]})
        )
