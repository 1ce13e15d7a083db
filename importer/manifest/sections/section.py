"""What each kind of record must supply to be exported and applied."""

from abc import ABC, abstractmethod
from difflib import get_close_matches
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

import pydantic

from importer.manifest.errors import Mistake
from importer.manifest.files import Entry

Record = TypeVar("Record")
Settings = TypeVar("Settings", bound=pydantic.BaseModel)


class Section(ABC, Generic[Record]):
    """An instance serves one export or one application. It writes only rows, so a rollback undoes it all."""

    key: ClassVar[str]
    noun: ClassVar[str]

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @abstractmethod
    def stored(self) -> dict[str, Record]:
        """By name, in the order of an export."""

    @abstractmethod
    def written(self, record: Record) -> dict[str, Any]:
        """The record's entry, with no secret in it."""

    @abstractmethod
    def put(self, entry: Entry, record: Record | None) -> Record:
        """Add a record, or make the stored one match. Raises Mistake or ValidationError."""

    @abstractmethod
    def remove(self, record: Record) -> None:
        """Raises ValidationError if something still needs the record."""

    def compared(self, record: Record) -> dict[str, Any]:
        """All that an entry can change, secrets too. Only its keys are ever shown."""
        return self.written(record)

    def names_for(self, entry: Entry) -> list[str]:
        """The records that the entry speaks of. There are none if it is new and leaves its name to Jobmill."""
        name = entry.settings.get("name")
        return [name.strip()] if isinstance(name, str) and name.strip() else []

    def remark(self, record: Record, *, is_removed: bool) -> str:
        """What the user should know about a record that is added or removed."""
        return ""

    def finish(self) -> None:
        """Do the slow work that follows from the changes, once they are committed."""


def settings_of(schema: type[Settings], given: dict[str, Any]) -> Settings:
    """A setting that is left out or empty takes its default, so that the record matches the file."""
    keys = [field.alias or name for name, field in schema.model_fields.items()]
    if unknown := [key for key in given if key not in keys]:
        similar = get_close_matches(unknown[0], keys, n=1, cutoff=0.5)
        advice = f'Did you mean "{similar[0]}"?' if similar else f"The settings are {', '.join(keys)}."
        # A line that lacks the space after its colon is all one key, and may hold a secret.
        raise Mistake(f'There is no setting "{unknown[0].partition(":")[0]:.40}". {advice}')
    try:
        settings = schema.model_validate({key: value for key, value in given.items() if value is not None})
    except pydantic.ValidationError as error:
        first_of_each = {each["loc"][0]: each["msg"] for each in reversed(error.errors())}
        raise Mistake(*(f"{key}: {message}." for key, message in first_of_each.items())) from None
    settings.model_fields_set.update(schema.model_fields)
    return settings
