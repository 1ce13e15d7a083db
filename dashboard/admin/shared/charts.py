"""Stacked bar charts, drawn by parts/chart.html as plain HTML, so they refresh, scale and go dark like the rest."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count

MOST_LABELS = 5


@dataclass(frozen=True)
class Column:
    label: str
    values: Mapping[str, int]
    ceiling: int | None = None  # A limit, such as a quota, drawn as an outline behind the bar.


@dataclass(frozen=True)
class Chart:
    tones: dict[str, str]  # Each series' name and colour, from the bottom of the stack.
    columns: list[Column]

    @property
    def totals(self) -> list[tuple[str, str, int]]:
        return [
            (name, tone, sum(c.values.get(name, 0) for c in self.columns))
            for name, tone in self.tones.items()
        ]

    @property
    def is_empty(self) -> bool:
        return not any(total for *_, total in self.totals)

    @property
    def top(self) -> int:
        """The least round number that holds every column and has a whole half."""
        highest = max(
            max(column.ceiling or 0, sum(column.values.get(name, 0) for name in self.tones))
            for column in self.columns
        )
        steps = (step * int(10**power) for power in count() for step in (2, 4, 6, 8, 10))
        return next(step for step in steps if step >= highest)

    @property
    def axis(self) -> tuple[int, int, int]:
        return self.top, self.top // 2, 0

    def drawn(self) -> list[dict[str, object]]:
        top, every = self.top, -(-len(self.columns) // MOST_LABELS)
        return [
            {
                "label": column.label,
                "is_labelled": (len(self.columns) - place) % every == every // 2,
                "ceiling": column.ceiling,
                "ceiling_height": 100 * (column.ceiling or 0) / top,
                "parts": [
                    (name, tone, value, 100 * value / top)
                    for name, tone in self.tones.items()
                    for value in [column.values.get(name, 0)]
                ],
            }
            for place, column in enumerate(self.columns, 1)
        ]
