"""What operators do to targets. Each function raises Refused, and then changes nothing."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TypedDict, Unpack
from urllib.parse import urlsplit

from django.db import IntegrityError, transaction

from importer.delivery import outbox
from importer.delivery.errors import Refused
from importer.delivery.folder import folders
from importer.delivery.models import DEFAULT, Day, Delivery, Gate, Target
from importer.delivery.pace import alarm, gate
from importer.delivery.posting import headers
from importer.delivery.targets import pace_text
from importer.feeds.validators import objection_to_url

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,49}")
# Standard Webhooks asks for a key of this many bytes.
_SECRET_BYTES = range(24, 65)


class Changes(TypedDict, total=False):
    """Only what is to change. In `pace` and `folders`, a value of "" goes back to the inherited one."""

    url: str
    headers: dict[str, str]
    pace: Mapping[str, str]
    folders: Mapping[str, str]
    any_409_delivered: bool
    quote_key: bool
    channel: str
    body: str
    secret: str


def add(name: str, *, from_now: bool = False, **changes: Unpack[Changes]) -> Target:
    """A push gets a signing secret if it is given none. With `from_now`, it skips what the channel holds."""
    if not _NAME.fullmatch(name):
        raise Refused("A name has up to 50 small letters, digits, hyphens and underscores.")
    if name == DEFAULT:
        raise Refused("The settings describe the target default. Choose another name.")
    if from_now and not changes.get("channel"):
        raise Refused("Only a push can start from now.")
    target = Target(name=name, channel=changes.get("channel", ""))
    target.secret = headers.new_secret() if target.channel else ""
    _apply(target, changes)
    with transaction.atomic():
        try:
            target.save(force_insert=True)
        except IntegrityError:
            raise Refused(f"The target {name} exists already.") from None
        with gate.locked(name) as state:
            _announce(state, is_new=True, from_now=from_now)
    return target


def edit(name: str, **changes: Unpack[Changes]) -> Target:
    """The change holds from the next request on, in every worker."""
    if name == DEFAULT and changes.keys() - {"pace"}:
        raise Refused("Only the pace of the target default can be edited. The settings give the rest.")
    with gate.locked(name) as state:
        _apply(state.target, changes)
        state.target.save(force_insert=state.target._state.adding)
        if changes.keys() & {"url", "headers", "secret"}:
            state.probe_at = None  # The change may have mended what blocked the target.
        _announce(state)
    return state.target


def remove(name: str) -> None:
    """Its records go with it. Its files stay in their folders."""
    if name == DEFAULT:
        raise Refused("The settings describe the target default, so it cannot be removed.")
    with gate.locked(name) as state:
        Delivery.objects.of(name).only("pk").delete()
        Day.objects.filter(target=name).delete()
        Gate.objects.filter(pk=name).delete()
        state.target.delete()


def apply_pace(target: Target, texts: Mapping[str, str]) -> None:
    """Change the pace without saving it."""
    for name, text in texts.items():
        target.own_pace.pop(name, None)
        if text.strip():
            target.own_pace[name] = pace_text.parse(name, text)


def _announce(state: Gate, *, is_new: bool = False, from_now: bool = False) -> None:
    outbox.target_saved.send(None, target=state.target, is_new=is_new, from_now=from_now)
    if not state.target.channel:
        state.folder_problem = folders.prepare(state.target)
    alarm.plan(state)


def _apply(target: Target, changes: Changes) -> None:
    if bool(changes.get("channel", target.channel)) != bool(target.channel):
        raise Refused("A target takes either files or a channel's events for life. Add another one.")
    if target.channel and changes.get("folders"):
        raise Refused("A push has no folders.")
    if not target.channel and (changes.get("body") or changes.get("secret")):
        raise Refused("Only a push has a body's shape and a signing secret.")
    if not target.is_default:
        _apply_address(target, changes)
    for name in ("any_409_delivered", "quote_key", "channel", "body", "secret"):
        setattr(target, name, changes.get(name, getattr(target, name)))
    if target.channel:
        _check_secret(target.secret)
    apply_pace(target, changes.get("pace", {}))
    for name, path in changes.get("folders", {}).items():
        target.own_folders.pop(name, None)
        if path:
            target.own_folders[name] = str(Path(path).expanduser().resolve())
    if not (target.channel or target.is_default):
        _check_folders(target)


def _apply_address(target: Target, changes: Changes) -> None:
    url = changes.get("url", target.url).strip()
    if objection := objection_to_url(url):
        raise Refused(objection)
    # Otherwise whoever may edit a target could have its keys sent to a server of their own.
    if (
        target.headers
        and "headers" not in changes
        and urlsplit(url).hostname != urlsplit(target.url).hostname
    ):
        raise Refused("The stored headers are not sent to another host. Give them again with the address.")
    target.url, target.headers = url, changes.get("headers", target.headers)


def _check_secret(secret: str) -> None:
    try:
        is_valid = len(headers.secret_bytes(secret)) in _SECRET_BYTES
    except ValueError:
        is_valid = False
    if not is_valid:
        raise Refused("A signing secret is whsec_ followed by 24 to 64 bytes in base64.")


def _check_folders(target: Target) -> None:
    """Two targets that shared a folder would take each other's files."""
    if len(set(target.folders)) < len(target.folders):
        raise Refused("The pending, processed and failed folders must be three different folders.")
    if not all(str(folder).isprintable() for folder in target.folders):
        raise Refused("A folder's name must be printable.")
    for other in Target.objects.every():
        if (
            other.name != target.name
            and not other.channel
            and (shared := {*other.folders} & {*target.folders})
        ):
            raise Refused(f"The target {other} uses {min(shared)} already.")
