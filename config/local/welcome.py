"""What `up` sets up on a new installation, and what it tells the user."""

import secrets

from django.conf import settings
from django.contrib.auth.models import User

from config.local import startup, web
from importer.delivery.status import describe_window, folder_paths
from importer.feeds.models import Feed
from importer.publish import sample
from importer.publish.files.catalogue import path_of


def import_sample_once() -> None:
    """Once, so that a sample that the user removed stays away."""
    offered = startup.home().path / "sample_offered"
    if settings.EMBEDDED and not offered.exists():
        sample.install()
        offered.touch()


def facts(host: str, port: int) -> dict[str, object]:
    return {
        "Dashboard": _dashboard(host, port),
        "Log in as": _login(),
        "Data": settings.JOBMILL_HOME,
        "Feeds": _feeds(),
        **_sample_channel(host, port),
        "Delivery window": describe_window(),
        **{f"{name.capitalize()} files": folder for name, folder in folder_paths().items()},
    }


def _dashboard(host: str, port: int) -> str:
    if host in web.EVERY_ADDRESS:
        return f"http://localhost:{port}/ (other names for this machine go in ALLOWED_HOSTS)"
    return f"http://{web.address(host, port)}/"


def _sample_channel(host: str, port: int) -> dict[str, str]:
    if not ((channel := sample.channel()) and channel.public):
        return {}
    site = web.address("localhost" if host in web.EVERY_ADDRESS else host, port)
    return {"Sample channel": f"http://{site}{path_of(channel, 'rss.xml', with_secret=False)}"}


def _login() -> str:
    """Creates the first admin, whose password is shown this once and stored only as a hash."""
    if admin := User.objects.filter(is_superuser=True).order_by("pk").first():
        return f"{admin.username} (`jobmill changepassword {admin.username}` sets a new password)"
    if User.objects.exists():
        return "a staff user (`jobmill createsuperuser` adds an admin)"
    password = secrets.token_hex(10)
    User.objects.create_superuser("admin", password=password)
    return f"admin, with the password {password} (shown only now)"


def _feeds() -> str:
    real = Feed.objects.filter(is_sample=False)
    active, paused = real.filter(paused=False).count(), real.filter(paused=True).count()
    if paused and not active:
        return f"{paused} paused. Start them with `jobmill feeds resume --all`, or on the dashboard."
    return f"{active} active, {paused} paused. `jobmill feeds add URL` adds one."
