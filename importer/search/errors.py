"""What a user is told when a selection is wrong."""

from collections.abc import Iterable
from difflib import get_close_matches

from scheduler.process.logs import printable

LONGEST_QUOTE = 40


class SelectionError(ValueError):
    """`parameter` is the API's name for what is wrong. `position` is an index into a `where` text."""

    def __init__(self, parameter: str, reason: str, position: int | None = None) -> None:
        super().__init__(f"Invalid {parameter}: {reason}" if parameter else reason)
        self.parameter, self.reason, self.position = parameter, reason, position

    def pointing_into(self, where: str) -> str:
        """The message for a terminal: under it stands the text, with a mark at the mistake."""
        if self.position is None:
            return printable(str(self))
        start = max(0, self.position - LONGEST_QUOTE)
        excerpt = printable(where.strip()[start : self.position + LONGEST_QUOTE])
        return f"{printable(str(self))}\n  {excerpt}\n  {' ' * (self.position - start)}^"


def quoted(text: str) -> str:
    return f'"{text[:LONGEST_QUOTE]}…"' if len(text) > LONGEST_QUOTE else f'"{text}"'


def suggestion(typed: str, choices: Iterable[str]) -> str:
    """A sentence to append that names the nearest choice, or nothing if none is near."""
    spellings = {choice.lower(): choice for choice in choices}
    nearest = get_close_matches(typed[:LONGEST_QUOTE].lower(), spellings, n=1)
    return f' Did you mean "{spellings[nearest[0]]}"?' if nearest else ""
