"""YAML as people mean it: `NO` is Norway, `007` is text, and a key that is given twice is a mistake."""

from typing import Any

import yaml

from importer.http.secrets import MASK
from importer.manifest.errors import Mistake

# An alias repeats a value, so a small file can stand for a huge one.
MOST_VALUES = 500_000
_CONSTANTS = {"true": True, "false": False, "null": None, "~": None, "": None}


class Located(dict[str, Any]):
    line = 0


class LocatedText(str):
    line = 0


def load(text: str) -> Any:
    """Mappings, lists, text, true, false and null. Mappings and texts know their line. Raises Mistake."""
    try:
        root = yaml.compose(text, yaml.BaseLoader)
        return _Values().of(root) if root else None
    except yaml.MarkedYAMLError as error:
        # The error's own text quotes the line, which may hold a key.
        line = error.problem_mark.line if error.problem_mark else 0
        is_bare_mask = "alias" in (error.context or "") and MASK in "".join(
            text.splitlines()[line : line + 1]
        )
        reason = " ".join(filter(None, (error.context, error.problem))).partition(" alias '")[0]
        advice = f"put '{MASK}' in quotes" if is_bare_mask else reason.replace("'\\t'", "TAB")
        raise Mistake(f"line {line + 1}: This is not valid YAML: {advice}.") from None
    except yaml.YAMLError:
        raise Mistake("The file holds a control character, so it is not YAML.") from None
    except RecursionError:
        raise Mistake("The file is nested too deeply.") from None


def dump(value: object) -> str:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100_000)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


class _Values:
    def __init__(self) -> None:
        self._count = 0

    def of(self, node: yaml.Node) -> Any:
        self._count += 1
        if self._count > MOST_VALUES:
            raise Mistake(f"The file stands for more than the limit of {MOST_VALUES:,} values.")
        if isinstance(node, yaml.SequenceNode):
            return [self.of(each) for each in node.value]
        if isinstance(node, yaml.ScalarNode) and not node.style and node.value.lower() in _CONSTANTS:
            return _CONSTANTS[node.value.lower()]
        value = self._mapping(node) if isinstance(node, yaml.MappingNode) else LocatedText(node.value)
        value.line = node.start_mark.line + 1
        return value

    def _mapping(self, node: yaml.MappingNode) -> Located:
        own: dict[str, Any] = {}
        for key, value in node.value:
            place = f"line {key.start_mark.line + 1}"
            if not isinstance(key, yaml.ScalarNode):
                raise Mistake(f"{place}: A key must be text.")
            if key.value in own:
                raise Mistake(f'{place}: "{key.value:.40}" is given twice. Is a "-" missing?')
            own[key.value] = self.of(value)
        merged = own.pop("<<", [])
        mapping = Located()
        for each in reversed(merged if isinstance(merged, list) else [merged]):
            if not isinstance(each, dict):
                raise Mistake(f"line {node.start_mark.line + 1}: << takes the alias of a mapping.")
            mapping.update(each)
        mapping.update(own)
        return mapping
