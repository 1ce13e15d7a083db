"""Streaming the long lists of a large JSON document, in flat memory.

A feed often states its total or its next page after its items. So a first pass checks the whole document
and builds its outline, in which each long list is only counted. A list's members are parsed as it is read.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import ijson

from importer.errors import FeedError, cut_short
from importer.http.limits import MB
from importer.reading.document import Document
from importer.reading.syntax.stretch import Stretch

Events = Iterator[tuple[str, Any]]

_LONG_LIST = MB // 2
_DEEPEST = 1000
_TOO_DEEP = "The feed's JSON is nested deeper than the limit of about 1,000 levels."
_DEPTH_CHANGES = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
# Publishers leave line breaks and tabs unescaped in strings, and ijson refuses those.
_CONTROLS_AS_SPACES = bytes.maketrans(bytes(range(32)), b" " * 32)


class StreamedList(list[Any]):
    """A list whose members stay in the document. It is a `list` so that formats and JMESPath take it as one."""

    def __init__(self, document: Document, first: object, length: int, place: int) -> None:
        # With its first member in memory, it does not compare equal to an empty list.
        super().__init__([first])
        self._document = document
        self._length = length
        # The number of parser events up to and including the list's opening bracket.
        self._place = place

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Any]:
        events = islice(_events(_Input(self._document)), self._place, None)
        for event, value in events:
            if event == "end_array":
                return
            yield _build(event, value, events)

    def __getitem__(self, index: Any) -> Any:
        chosen = range(self._length)[index]
        if isinstance(chosen, int):
            return next(islice(self, chosen, None))
        return list(islice(self, chosen.start, chosen.stop, chosen.step))


def outline(document: Document) -> object:
    """The document's value, with a StreamedList for each long list that is not inside another list."""
    try:
        return _Outliner(document).read()
    except RecursionError:
        raise FeedError(_TOO_DEEP) from None
    except (ijson.JSONError, ValueError) as error:
        if "premature EOF" in str(error) or "Incomplete" in str(error):
            raise cut_short("its JSON ends before the closing bracket") from None
        reason = str(error).partition("\n")[0].rstrip(".")
        raise FeedError(f"The feed is not valid JSON: {reason:.100}.") from None


class _Input:
    """The document as the file of UTF-8 that ijson reads."""

    def __init__(self, document: Document, stretch: Stretch | None = None) -> None:
        self._chunks = filter(None, document.chunks())
        self._stretch = stretch
        self.position = 0

    def read(self, size: int) -> bytes:
        text = next(self._chunks, "") if size else ""
        data = (text if self.position else text.lstrip("\ufeff")).encode("utf-8", "ignore")
        self.position += len(data)
        if self._stretch:
            # Nearly every chunk has an item, which ends the stretch, so its values need no counting.
            self._stretch.add(len(data), sum(map(data.count, b",[{")) if self._stretch.size else 0)
        return data.translate(_CONTROLS_AS_SPACES)


class _Outliner:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._stretch = Stretch("values")
        self._input = _Input(document, self._stretch)
        self._numbered = enumerate(_events(self._input), 1)
        self._events = (event for _, event in self._numbered)

    def read(self) -> object:
        root = self._value()
        # ijson notices text after the last bracket only when it is asked for more.
        next(self._events, None)
        return root

    def _value(self) -> object:
        place, (event, value) = next(self._numbered)
        if event == "start_array":
            return self._list(place)
        if event != "start_map":
            return _build(event, value, self._events)
        members = {}
        while (name := next(self._events)[1]) is not None:
            members[name] = self._value()
        return members

    def _list(self, place: int) -> list[object]:
        members: list[object] = []
        start, size, parts = self._input.position, self._stretch.size, self._stretch.parts
        for event, value in self._events:
            if event == "end_array":
                break
            members.append(_build(event, value, self._events))
            if self._input.position - start > _LONG_LIST:
                length = len(members) + self._count_the_rest()
                # What the outline keeps is one stretch, however many long lists interrupt it.
                self._stretch.end()
                self._stretch.add(size + _LONG_LIST, parts)
                return StreamedList(self._document, members[0], length, place)
        return members

    def _count_the_rest(self) -> int:
        count = depth = 0
        has_text = False
        for _, (event, _) in self._numbered:
            if event == "string":
                has_text = True
            elif event in _DEPTH_CHANGES:
                depth += _DEPTH_CHANGES[event]
                if depth < 0:
                    break
                if depth > _DEEPEST:
                    raise FeedError(_TOO_DEEP)
            if not depth:
                count += 1
                # A member with no text is no item, so an endless run of those is refused early.
                if has_text:
                    self._stretch.end()
                    has_text = False
        return count


def _events(source: _Input) -> Events:
    # Without use_float, an integer of some thousands of digits crashes the interpreter (ijson 3.6).
    events: Events = ijson.basic_parse(source, use_float=True)
    return events


def _build(event: str, value: Any, events: Events) -> object:
    """The value that starts with this event. ijson's own builder would keep each value's whole path."""
    if event != "start_map" and event != "start_array":
        return value
    current: Any = {} if event == "start_map" else []
    name: str | None = None
    outer: list[tuple[Any, str | None]] = []
    for event, value in events:
        if event == "map_key":
            name = value
            continue
        if event == "start_map" or event == "start_array":
            if len(outer) > _DEEPEST:
                raise FeedError(_TOO_DEEP)
            outer.append((current, name))
            current, name = {} if event == "start_map" else [], None
            continue
        if event == "end_map" or event == "end_array":
            if not outer:
                break
            value = current
            current, name = outer.pop()
        if name is None:
            current.append(value)
        else:
            current[name] = value
    return current
