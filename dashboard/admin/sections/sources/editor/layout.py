"""What the editor draws for a mapping and a sample item."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from django.utils.html import strip_tags
from django.utils.text import Truncator

from dashboard.admin.sections.sources.editor.controls import PREFIX, values_of
from importer.fields import JOB_TYPES, SALARY_PERIODS
from importer.reading.inspection.sample import Sample
from importer.reading.mapping.names import MAPPED_FIELDS

# The fields that nearly every feed has. The others are folded away until one is picked.
MAIN_FIELDS = ("title", "company", "location", "link", "description", "postedDate", "salary", "id")
# These are often given in parts, so they always have one more list.
_JOINED_FIELDS = ("location", "description", "tags")
_LABELS = {
    "id": "Id",
    "cpc": "Bid for a click",
    "cpa": "Bid for an application",
    "expiresAt": "Expiry date",
    "salary": "Salary as text",
    "salaryMin": "Lowest salary",
    "salaryMax": "Highest salary",
}
_DATE_FORMATS = {
    "": "Only those that are clear",
    "%d/%m/%Y": "Day first: 31/12/2026",
    "%m/%d/%Y": "Month first: 12/31/2026",
    "%d-%m-%Y": "Day first: 31-12-2026",
    "%m-%d-%Y": "Month first: 12-31-2026",
    "%d/%m/%y": "Day first: 31/12/26",
    "%m/%d/%y": "Month first: 12/31/26",
}
_ENCODINGS = {
    "": "As the feed states, or UTF-8",
    "windows-1252": "Western European (windows-1252)",
    "windows-1250": "Central European (windows-1250)",
    "windows-1251": "Cyrillic (windows-1251)",
    "mac-roman": "Classic Mac (mac-roman)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB 18030)",
}
_SAMPLE_LENGTH = 50


class Control(NamedTuple):
    name: str
    label: str
    # A list is drawn for each of these values.
    chosen: list[str]
    # Without choices it is a text box.
    choices: list[tuple[str, str]]


@dataclass
class Editor:
    mapping: dict[str, Any]
    # None while the feed cannot be read, when only the settings can be changed.
    sample: Sample | None

    def place(self) -> Control | None:
        if not (self.mapping.get("items") or (self.sample and self.sample.format != "csv")):
            return None
        places = (self.sample.items, *self.sample.other_items) if self.sample else ("@",)
        # A mapping leaves "items" out if the document is the list.
        options = {"": "The whole feed"} if "@" in places else {}
        return self._control("items", "The jobs", options | _as_is(tuple(p for p in places if p != "@")))

    def sample_values(self) -> list[tuple[str, str]]:
        """As pairs, since a template would take a path named "items" for the method."""
        return list(self.sample.values.items()) if self.sample else []

    def main_fields(self) -> list[Control]:
        picked = (name for name in MAPPED_FIELDS if values_of(self.mapping, f"fields.{name}"))
        return list(map(self._field, dict.fromkeys([*MAIN_FIELDS, *picked])))

    def other_fields(self) -> list[Control]:
        shown = {control.name for control in self.main_fields()}
        return [control for control in map(self._field, MAPPED_FIELDS) if control.name not in shown]

    def settings(self) -> list[Control]:
        none = {"": "None"}
        controls = [
            self._control("dateFormat", "Dates", _DATE_FORMATS),
            self._control("constants.salaryCurrency", "Default currency", {}),
            self._control("constants.salaryPeriod", "Default pay period", none | _as_is(SALARY_PERIODS)),
            self._control("constants.jobType", "Default job type", none | _as_is(JOB_TYPES)),
            self._control("encoding", "Encoding", _ENCODINGS),
        ]
        if self.mapping.get("format") == "json" or self.mapping.get("next"):
            controls.append(self._control("next", "Path of the next page's address", {}))
        return controls

    @property
    def is_snapshot(self) -> bool:
        return bool(values_of(self.mapping, "snapshot"))

    def _field(self, name: str) -> Control:
        options = {"": "–"} | {path: _with_sample(path, text) for path, text in self.sample_values()}
        label = _LABELS.get(name) or MAPPED_FIELDS[name].replace("_", " ").capitalize()
        control = self._control(f"fields.{name}", label, options)
        if name in _JOINED_FIELDS and any(control.chosen):
            control.chosen.append("")
        return control

    def _control(self, key: str, label: str, options: dict[str, str]) -> Control:
        """A value that was written in the JSON is an option too."""
        chosen = values_of(self.mapping, key) or [""]
        written = _as_is(tuple(each for each in chosen if each not in options))
        return Control(PREFIX + key, label, chosen, list((options | written).items()) if options else [])


def _as_is(values: tuple[str, ...]) -> dict[str, str]:
    return {value: value for value in values}


def _with_sample(path: str, text: str) -> str:
    words = Truncator(" ".join(strip_tags(text).split())).chars(_SAMPLE_LENGTH)
    return f"{path}: {words}" if words else path
