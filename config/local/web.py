"""The web server."""

import socket
from argparse import ArgumentParser

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import CommandError
from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

EVERY_ADDRESS = ("0.0.0.0", "::", "")


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (127.0.0.1)")
    parser.add_argument("--port", type=int, default=8000, help="the port to listen on (8000)")


def address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def require_free_port(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        reason = str(error).partition(" (while")[0]
        raise CommandError(
            f"Cannot listen on {address(host, port)}: {reason}. Stop what uses that port, or choose "
            "another: `jobmill up --port 8001`, or `make run PORT=8001`."
        ) from None


def is_listening(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True


class Gunicorn(BaseApplication):
    def __init__(self, host: str, port: int) -> None:
        self.bind = address(host, port)
        if host not in EVERY_ADDRESS:
            settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, self.bind.rpartition(":")[0]]
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": self.bind,
            "workers": settings.WEB_PROCESSES,
            "threads": settings.WEB_THREADS,
            "worker_class": "gthread",
            "preload_app": True,
            "graceful_timeout": 5,
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        from config.wsgi import application

        get_resolver().url_patterns  # noqa: B018 (imports the views now, not in the first request)
        connections.close_all()  # A forked child must not share them.
        return application
