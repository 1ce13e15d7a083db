"""A target's three folders. No move or write here overwrites a file, or shows one that is half written."""

import errno
import filecmp
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import IO

from importer.delivery.models import DEFAULT_TARGET, Target

SUFFIXES = (".json", ".txt")
LONGEST_NAME_BYTES = 240
# Listing a large folder is slow, so its list is reused for fifty times as long as it took to make.
LARGE_FOLDER = 5_000
REUSE_FACTOR = 50

_listings: dict[Path, tuple[float, list[str]]] = {}


def create(target: Target = DEFAULT_TARGET) -> None:
    for folder in target.folders:
        folder.mkdir(parents=True, exist_ok=True)


def prepare(target: Target = DEFAULT_TARGET) -> str:
    """Make the folders, and give pending files names that PostgreSQL can hold. Returns what went wrong."""
    pending = target.folders.pending
    try:
        create(target)
        for name in pending_names(target):
            if not name.isascii() and name != text_name(name):
                with suppress(FileNotFoundError):
                    move_aside(pending / name, pending, text_name(name))
    except OSError as error:
        return text_name(f"{error.filename} cannot be used: {error.strerror}.")
    return ""


def is_plain_name(name: str) -> bool:
    return Path(name).name == name


def is_deliverable(name: str) -> bool:
    """Hidden files are the drafts and side files of editors, rsync and macOS."""
    return name.lower().endswith(SUFFIXES) and not name.startswith(".")


def names_in(folder: Path) -> list[str]:
    try:
        with os.scandir(folder) as entries:
            return sorted(entry.name for entry in entries if is_deliverable(entry.name) and is_file(entry))
    except FileNotFoundError:
        return []


def pending_names(target: Target = DEFAULT_TARGET) -> list[str]:
    """In name order. For a large folder the list may be a few seconds old."""
    started, pending = time.monotonic(), target.folders.pending
    good_until, names = _listings.get(pending, (0, []))
    if started >= good_until:
        names = names_in(pending)
        lifetime = (time.monotonic() - started) * REUSE_FACTOR if len(names) > LARGE_FOLDER else 0
        _listings[pending] = (started + lifetime, names)
    return names


def is_gone(name: str, target: Target = DEFAULT_TARGET) -> bool:
    return not os.path.lexists(target.folders.pending / name)


def text_name(name: str) -> str:
    """The name as PostgreSQL can hold it: bytes that are not UTF-8 become underscores."""
    return re.sub(r"[\ud800-\udfff]", "_", name)


def places(folder: Path, name: str) -> Iterator[Path]:
    """a.json, then a~2.json, a~3.json and so on."""
    yield folder / name
    stem, dot, suffix = name.rpartition(".")
    stem = stem.encode()[:LONGEST_NAME_BYTES].decode(errors="ignore")
    yield from (folder / f"{stem}~{number}{dot}{suffix}" for number in count(2))


def move_aside(source: Path, folder: Path, name: str) -> Path:
    """Move the file to the first of its places that no other file has."""
    # Inside the loop, a file in the folder's place would be mistaken for a name that is taken.
    folder.mkdir(parents=True, exist_ok=True)
    for target in places(folder, name):
        with suppress(FileExistsError):
            move(source, target)
            break
    return target


def move(source: Path, target: Path) -> None:
    """Raises FileExistsError, unless the target holds the same bytes, as after a move that was cut off."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if not (target.is_file() and _is_copy(source, target)):
        try:
            _link(source, target)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            with source.open("rb") as content:
                write(content, target)
    source.unlink(missing_ok=True)


def write(content: IO[bytes], target: Path) -> None:
    """Raises FileExistsError, unless the target holds the same bytes."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".jobmill-{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            shutil.copyfileobj(content, file)
            file.flush()
            os.fsync(file.fileno())
        move(draft, target)
        _sync(target.parent)
    finally:
        draft.unlink(missing_ok=True)


def _link(source: Path, target: Path) -> None:
    """Unlike a rename, a link refuses a name that is taken. Not every file system has links."""
    try:
        target.hardlink_to(source)
    except OSError as error:
        if os.path.lexists(target):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target)) from error
        source.rename(target)


def _sync(folder: Path) -> None:
    """Make the new name outlast a power cut before the original is deleted, where the file system can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _is_copy(source: Path, target: Path) -> bool:
    # A symbolic link may lead to the source itself, which is about to go.
    return not target.is_symlink() and filecmp.cmp(source, target, shallow=False)


def is_file(entry: os.DirEntry[str] | Path) -> bool:
    try:
        return entry.is_file()
    except OSError:  # A name that is too long, or a symbolic link that loops or leads where we may not look.
        return False
