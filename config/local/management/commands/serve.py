"""`jobmill serve`."""

from argparse import ArgumentParser
from typing import Any

from config.local import web
from scheduler.process.console import JobmillCommand


class Command(JobmillCommand):
    help = "Serve the dashboard and the API with gunicorn."

    def add_arguments(self, parser: ArgumentParser) -> None:
        web.add_address_arguments(parser)

    def handle(self, host: str, port: int, **options: Any) -> None:
        web.require_free_port(host, port)
        web.Gunicorn(host, port).run()
