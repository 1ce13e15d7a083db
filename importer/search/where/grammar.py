"""Parses a `where` text into luqum's tree, within limits, and words the mistakes."""

import re
import threading
from collections.abc import Iterator

from luqum import parser, tree
from luqum.exceptions import ParseError

from importer.search.errors import SelectionError, quoted
from importer.search.syntax import UNSTORABLE

LONGEST_WHERE = 4_000
DEEPEST = 20
MOST_TERMS = 200

# Word processors and phones put these in for a plain quotation mark.
_PLAIN_QUOTES = str.maketrans("“”„", '"""')
_ADVICE = {
    '"': "this quotation mark is never closed.",
    "'": 'put a phrase in double quotes, "like this".',
    ":": 'a value with a colon goes in double quotes, "like this".',
}
# luqum has one parser, which keeps its state in itself.
_parsing = threading.Lock()


def mistake(reason: str, position: int) -> SelectionError:
    return SelectionError("where", f"At character {position + 1}: {reason}", position)


def parse(text: str) -> tree.Item:
    """Raises SelectionError."""
    if len(text) > LONGEST_WHERE:
        raise SelectionError("where", f"It has more than {LONGEST_WHERE:,} characters.")
    if bad := UNSTORABLE.search(text):
        raise mistake("this is a NUL character, or a byte that is not text.", bad.start())
    text = text.translate(_PLAIN_QUOTES)
    try:
        with _parsing:
            root = parser.parse(text)
    except ParseError as error:
        raise _syntax_mistake(text, str(error)) from None
    except (ArithmeticError, ValueError):
        place = next(re.finditer(r"[~^][\d.]*\.|[~^]", text)).start()
        raise mistake("a whole number must follow this sign.", place) from None
    _check_size(root)
    return root


def alternatives(operation: tree.BaseOperation) -> list[list[list[tree.Item]]]:
    """The operands of a run of operators, as all of (any of (all of ...)).

    AND binds first, then OR, then a plain space. luqum agrees, except before a term with a + or - sign.
    """
    groups: list[list[list[tree.Item]]] = []
    for operator, operand in _in_typed_order(operation, ""):
        if not operator:
            groups.append([])
        if operator != "AND":
            groups[-1].append([])
        groups[-1][-1].append(operand)
    return groups


def _in_typed_order(item: tree.Item, operator: str) -> Iterator[tuple[str, tree.Item]]:
    """Each operand, with the operator before it."""
    if not isinstance(item, tree.BaseOperation):
        yield operator, item
        return
    for index, child in enumerate(item.children):
        yield from _in_typed_order(child, item.op if index else operator)


def _check_size(root: tree.Item) -> None:
    waiting, terms = [(root, 0)], 0
    while waiting:
        item, depth = waiting.pop()
        terms += isinstance(item, tree.Term)
        if terms > MOST_TERMS:
            raise SelectionError("where", f"It has more than {MOST_TERMS} terms.")
        if depth > DEEPEST:
            raise mistake(f"brackets, fields and NOT are nested more than {DEEPEST} deep.", item.pos)
        nests = not isinstance(item, tree.BaseOperation)
        waiting += [(child, depth + nests) for child in item.children]


def _syntax_mistake(text: str, message: str) -> SelectionError:
    """luqum gives the position only within its message."""
    if found := re.search(r"at position (\d+)!?$", message):
        position = int(found[1])
        unexpected = f"{quoted(text[position:].split()[0])} was not expected here."
        return mistake(_ADVICE.get(text[position], unexpected), position)
    opened = []
    for bracket in re.finditer(r'\\.|"(?:[^\\"]|\\.)*"|([(\[{])|([)\]}])', text):
        if bracket[1]:
            opened.append(bracket.start())
        elif bracket[2] and opened:
            opened.pop()
    if opened:
        return mistake("this bracket is never closed.", opened[-1])
    return mistake("something must follow here.", len(text))
