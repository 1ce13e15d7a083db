"""Makes the table in docs/platforms.md from the declarations.

python -m tests.importer.reading.platforms.table
"""

import re
from datetime import timedelta
from pathlib import Path

from importer.reading.platforms import registry
from importer.reading.platforms.declaration import Kind

PAGE = Path(__file__).parents[4] / "docs/platforms.md"
_HEADER = ["platform", "`--platform`", "address", "lists", "details", "checked against", "notes"]


def _row(platform):
    notes = [platform.remark]
    if rate := platform.rate:
        notes.append(
            f"At most {rate.requests} requests in {rate.seconds:g} s{', over all boards' * rate.shared}."
        )
    if (hours := platform.interval // timedelta(hours=1)) > 1:
        notes.append(f"Read every {hours} hours by default.")
    return [
        platform.title,
        f"`{platform.name}`",
        f"`{platform.example}`",
        "all" if platform.is_snapshot else "latest",
        "yes" if platform.read_detail else "",
        platform.checked,
        " ".join(filter(None, notes)),
    ]


def tables():
    lines = []
    for kind in Kind:
        platforms = sorted((p for p in registry.platforms() if p.kind == kind), key=lambda p: p.title.lower())
        rows = [_HEADER, ["---"] * len(_HEADER), *map(_row, platforms)]
        heading = kind.capitalize() + "s" * (kind != Kind.SITE)
        lines += [f"### {heading}", "", *(f"| {' | '.join(row)} |" for row in rows), ""]
    return "\n".join(lines)


def renewed(page):
    return re.sub(r"(?s)(<!-- Made by .*? -->\n).*(<!-- End)", lambda m: f"{m[1]}\n{tables()}\n{m[2]}", page)


if __name__ == "__main__":
    PAGE.write_text(renewed(PAGE.read_text("utf-8")), "utf-8")
