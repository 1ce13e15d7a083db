"""Writes the installation as a manifest, and makes it match one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from importer.feeds.adding.declared import mistakes
from importer.http.secrets import MASK
from importer.manifest import yamltext
from importer.manifest.errors import Mistake
from importer.manifest.files import Entry, Manifest
from importer.manifest.sections.channels import Channels
from importer.manifest.sections.feeds import Feeds
from importer.manifest.sections.rules import Rules
from importer.manifest.sections.section import Section

# A record may name those of the sections before its own, so they are added in this order and removed in reverse.
SECTIONS: tuple[type[Section[Any]], ...] = (Feeds, Rules, Channels)
HEADING = (
    f"# Apply this with `jobmill feeds apply FILE`. {MASK} stands for a stored key, which is then kept.\n"
)


@dataclass(frozen=True)
class Change:
    action: Literal["add", "change", "remove", "keep"]
    kind: str
    name: str
    # The names of the settings that change.
    settings: list[str] = field(default_factory=list)
    remark: str = ""


def export() -> str:
    sections = [kind(Path.cwd()) for kind in SECTIONS]
    written = {each.key: list(map(each.written, each.stored().values())) for each in sections}
    return HEADING + yamltext.dump(written)


def apply(manifest: Manifest, *, prune: bool = False, dry_run: bool = False) -> list[Change]:
    """All or nothing. A dry run does all the same work, and rolls it back. Raises Mistake."""
    keys = [kind.key for kind in SECTIONS]
    if unknown := [key for key in manifest.sections if key not in keys]:
        raise Mistake(f'There is no section "{unknown[0]:.40}". The sections are {", ".join(keys)}.')
    runs = [_Run(kind(manifest.folder)) for kind in SECTIONS if kind.key in manifest.sections]
    with transaction.atomic():
        for run in runs:
            run.put_all(manifest.sections[run.section.key])
            if run.mistakes:
                break  # Later sections may name what was refused, and would seem wrong too.
        if prune and not any(run.mistakes for run in runs):
            for run in reversed(runs):
                run.prune()
        if found := [sentence for run in runs for _, sentence in sorted(run.mistakes)]:
            raise Mistake(*found)
        transaction.set_rollback(dry_run)
    for run in () if dry_run else runs:
        run.section.finish()
    return [change for run in runs for change in run.changes]


class _Run:
    """The work on one section."""

    def __init__(self, section: Section[Any]) -> None:
        self.section = section
        self.stored = section.stored()
        self.changes: list[Change] = []
        self.mistakes: list[tuple[int, str]] = []
        self._line_of: dict[str, int] = {}

    def put_all(self, entries: list[Entry]) -> None:
        # The named ones go first, so that a name which Jobmill makes up is never one that the file wants.
        for entry in sorted(entries, key=lambda entry: "name" not in entry.settings):
            with self._noting_mistakes(entry.line, f"line {entry.line}"):
                self._put(entry)

    def prune(self) -> None:
        for name, record in self.stored.items():
            if name not in self._line_of:
                with self._noting_mistakes(0, f"The {self.section.noun} {name} cannot be removed"):
                    remark = self.section.remark(record, is_removed=True)
                    self.section.remove(record)
                    self.changes.append(Change("remove", self.section.noun, name, remark=remark))

    def _put(self, entry: Entry) -> None:
        section, names = self.section, self.section.names_for(entry)
        if entry.is_address and names:
            self.changes += [
                Change("keep", section.noun, name) for name in names if name not in self._line_of
            ]
            self._line_of = dict.fromkeys(names, entry.line) | self._line_of
            return
        for name in names:
            if name in self._line_of:
                raise Mistake(f"Line {self._line_of[name]} has this {section.noun} already.")
            self._line_of[name] = entry.line
        if not (names and names[0] in self.stored):
            record = section.put(entry, None)
            self._line_of[record.name] = entry.line
            remark = section.remark(record, is_removed=False)
            self.changes.append(Change("add", section.noun, record.name, remark=remark))
            return
        before = section.compared(self.stored[names[0]])
        after = section.compared(section.put(entry, self.stored[names[0]]))
        changed = [key for key in after | before if before.get(key) != after.get(key)]
        self.changes.append(Change("change" if changed else "keep", section.noun, names[0], changed))
        # What is as it was leaves no write, and holds no lock.
        transaction.set_rollback(not changed)

    @contextmanager
    def _noting_mistakes(self, line: int, place: str) -> Iterator[None]:
        try:
            with transaction.atomic():
                yield
        except (Mistake, ValidationError) as error:
            sentences = error.sentences if isinstance(error, Mistake) else mistakes(error)
            self.mistakes += [(line, f"{place}: {sentence}") for sentence in sentences]
        except IntegrityError:
            self.mistakes.append((line, f"{place}: Someone changed this meanwhile. Apply the file again."))
