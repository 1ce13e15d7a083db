"""Procrastinate, with a coroutine as the task, which is its faster kind."""

import logging
import os

from procrastinate import App, PsycopgConnector

from benchmarks.speed.contenders.task import body, drive

logging.getLogger("procrastinate.blueprints").setLevel(logging.ERROR)  # It warns of an app in __main__.
app = App(connector=PsycopgConnector(conninfo=os.environ["DATABASE_URL"], max_size=10))


@app.task(name="task")
async def task(sent_at: float, wait: float) -> None:
    body(sent_at, wait)


if __name__ == "__main__":
    with app.open():
        drive(
            install=app.schema_manager.apply_schema,
            send=lambda sent_at, wait: task.defer(sent_at=sent_at, wait=wait),
            work=lambda threads: app.run_worker(concurrency=threads),
        )
