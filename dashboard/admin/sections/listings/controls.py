"""The controls above the listings: one for each of the API's filters, under the same name."""

from dataclasses import dataclass
from typing import Literal

from dashboard.admin.shared.cells import country_name
from importer.fields import SALARY_PERIODS

TABS = {"active": "Active", "closed": "Closed", "hidden": "Hidden", "withheld": "Withheld"}


@dataclass(frozen=True)
class Control:
    name: str
    label: str
    # A box is a wide text. A facet is a menu of tick boxes with counts. The others are under "More filters".
    drawn_as: Literal["box", "facet", "select", "more"] = "more"
    example: str = ""
    choices: tuple[tuple[str, str], ...] = ()  # With choices, it is a select, and the first is the default.


CONTROLS = (
    Control("search", "Search", "box", 'python "data engineer" -senior'),
    Control("where", "Where", "box", "title:python AND country:(CA OR US) AND age:<30d"),
    Control("country", "Country", "facet"),
    Control("workplace", "Workplace", "facet"),
    Control("seniority", "Seniority", "facet"),
    Control("jobType", "Type", "facet"),
    Control("source", "Feed", "facet"),
    Control(
        "distinct", "Duplicates", "select", choices=(("", "Each job once"), ("false", "With duplicates"))
    ),
    Control(
        "sort",
        "Order",
        "select",
        choices=(
            ("", "Newest first"),
            ("salary", "Best paid first"),
            ("distance", "Nearest first"),
            ("relevance", "Best match first"),
        ),
    ),
    Control("company", "Company", example="Acme"),
    Control("location", "Words of the location", example="Toronto"),
    Control("region", "Region", example="US-CA"),
    Control("near", "Near", example="Berlin, or 52.5,13.4"),
    Control("radiusKm", "Within km", example="50"),
    Control("remote", "Remote", choices=(("", "Either"), ("yes", "Remote"), ("no", "Not remote"))),
    Control("category", "Category", example="Engineering"),
    Control("postedSince", "Posted since", example="2026-01-31"),
    Control("minYearlySalary", "Yearly pay of at least", example="120000"),
    Control("currency", "Yearly pay's currency", example="CAD"),
    Control("minSalary", "Stated pay of at least", example="25"),
    Control("salaryCurrency", "Stated in", example="EUR"),
    Control("salaryPeriod", "Stated per", choices=(("", "Any"), *((each, each) for each in SALARY_PERIODS))),
)
FACETED = {"company", *(control.name for control in CONTROLS if control.drawn_as == "facet")}


@dataclass(frozen=True)
class DrawnControl:
    """A control with the values that the address gives it. Every one of them is drawn, so none acts unseen."""

    control: Control
    values: list[str]
    counts: list[tuple[str, int]]
    counts_are_exact: bool

    def texts(self) -> list[str]:
        return self.values or [""]

    def selects(self) -> list[list[tuple[str, str, bool]]]:
        """For each value, the options of a select: their values, their labels, and which is chosen."""
        choices = dict(self.control.choices)
        return [
            [
                (value, label, value == chosen)
                for value, label in (choices | {chosen: choices.get(chosen, chosen)}).items()
            ]
            for chosen in self.texts()
        ]

    def options(self) -> list[tuple[str, str, str, bool]]:
        """Each value of a facet, with its label, its count and whether it is ticked."""
        about = "" if self.counts_are_exact else "≈ "
        counts = {value: f"{about}{count:,}" for value, count in self.counts}
        # A value that was typed, such as a country's name, has no count of its own.
        uncounted = dict.fromkeys((value for value in self.values if value not in counts), "")
        return [
            (value, self._label(value), count, value in self.values)
            for value, count in (uncounted | counts).items()
        ]

    def summary(self) -> str:
        chosen = ", ".join(map(self._label, self.values))
        return f"{self.control.label}: {chosen}" if chosen else self.control.label

    def _label(self, value: str) -> str:
        if self.control.name == "country":
            return country_name(value)
        return value if self.control.name == "source" else value[:1].upper() + value[1:]
