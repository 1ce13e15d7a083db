"""Puts a file in a target's pending folder."""

from io import BytesIO
from pathlib import Path, PureWindowsPath
from typing import IO

from django.conf import settings

from importer.delivery.errors import Refused
from importer.delivery.folder import folders, payloads
from importer.delivery.models import DEFAULT_TARGET, Folders, Target


def folders_of(target: Target) -> Folders:
    """Raises Refused for a target that takes no files."""
    if target.channel:
        raise Refused(f"The target {target} pushes the channel {target.channel}, and takes no files.")
    return target.folders


def checked_upload(name: str, content: bytes | IO[bytes]) -> tuple[str, bytes, str]:
    """The upload's bare name, its bytes and its digest. Raises Refused if it could not be sent."""
    name = PureWindowsPath(name).name.strip()  # This class knows both kinds of slash.
    if not (folders.is_deliverable(name) and name.isprintable()):
        raise Refused("The name must be printable, end in .json or .txt, and not start with a dot.")
    raw = content if isinstance(content, bytes) else content.read(settings.DELIVERY_MAX_BYTES + 1)
    if len(raw) > settings.DELIVERY_MAX_BYTES:
        raise Refused(payloads.too_large())
    payload = payloads.parse(raw)
    if payload.fault:
        raise Refused(payload.fault)
    return name, raw, payload.digest


def write(name: str, raw: bytes, target: Target) -> None:
    try:
        folders.write(BytesIO(raw), folders_of(target).pending / name)
    except OSError as error:
        raise Refused(cannot_place(error, target)) from None


def bring_in(path: Path, target: Target = DEFAULT_TARGET) -> str:
    """Have the file in the pending folder, and return its name there. A failed file is moved, others copied."""
    pending, _, failed = folders_of(target)
    name = folders.text_name(path.name)
    if not folders.is_deliverable(name):
        raise Refused("The name must end in .json or .txt, and not start with a dot.")
    if not folders.is_file(path):
        raise Refused(f"There is no file {path}.")
    try:
        if path.parent.resolve() not in (pending, failed):
            with path.open("rb") as content:
                folders.write(content, pending / name)
        elif path.parent.resolve() / path.name != pending / name:
            folders.move(path, pending / name)
    except OSError as error:
        raise Refused(cannot_place(error, target)) from None
    return name


def cannot_place(error: OSError, target: Target) -> str:
    if isinstance(error, FileExistsError) and target.folders.pending.is_dir():
        return "Another file of that name is pending."
    return f"The file cannot be put in the pending folder: {error.strerror}."
