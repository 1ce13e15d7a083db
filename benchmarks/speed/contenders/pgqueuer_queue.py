"""PgQueuer on asyncpg and uvloop. It has coroutines in place of threads, and takes tasks in batches."""

import json
import os

import asyncpg
import uvloop
from pgqueuer import AsyncpgDriver, Job, Queries, QueueManager
from psycopg.conninfo import conninfo_to_dict

from benchmarks.speed.contenders.task import body, drive


def main(batch_size: int) -> None:
    run = uvloop.new_event_loop().run_until_complete
    address = conninfo_to_dict(os.environ["DATABASE_URL"])

    async def connect() -> Queries:
        database = address.pop("dbname")
        return Queries(AsyncpgDriver(await asyncpg.connect(database=database, **address)))

    async def work(threads: int) -> None:
        manager = QueueManager(queries)

        @manager.entrypoint("task")
        async def task(message: Job) -> None:
            body(*json.loads(message.payload))

        await manager.run(batch_size=batch_size)

    queries = run(connect())
    drive(
        install=lambda: run(queries.install()),
        send=lambda *arguments: run(queries.enqueue("task", json.dumps(arguments).encode())),
        work=lambda threads: run(work(threads)),
    )


if __name__ == "__main__":
    main(batch_size=10)  # This is its default.
