"""Shows an import's progress on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from importer.feeds.importing.intake import progressed
from importer.feeds.models import Feed


@contextmanager
def progress_bar(feed: Feed) -> Iterator[Callable[[str], None]]:
    """Gives a function that says why the import has not started. Off a terminal, only that is shown."""
    if not sys.stderr.isatty():
        yield cache(lambda reason: print(f"{feed.name}: {reason}.", file=sys.stderr))
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = (feed.name, BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    description = TextColumn("{task.description}", markup=False)
    with Progress(*columns, description, console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("Fetching", total=None)

        def advance(done: int, total: int, text: str, **extra: object) -> None:
            progress.update(bar, completed=done, total=total, description=text)

        progressed.connect(advance)
        try:
            yield lambda reason: progress.update(bar, description=reason)
        finally:
            progressed.disconnect(advance)
