"""A feed's include and exclude rules, as they are typed in its form."""

import csv
from typing import Any

from django import forms

from dashboard.admin.shared.forms import code
from importer.reading.rules import Rules

# A comma belongs to the name in "Acme, Inc." and "Austin, TX", so a line of these fields is never a list.
NAME_FIELDS = ("company", "location")
QUOTE = '"'


class WordsField(forms.CharField):
    """Lines such as `title: python, django` and `company: Acme, Inc.`. Quotes keep a phrase's comma."""

    def __init__(self, label: str, example: str, help_text: str = "") -> None:
        super().__init__(label=label, required=False, widget=code(example, 2), help_text=help_text)

    def clean(self, value: Any) -> dict[str, list[str]]:
        words: dict[str, list[str]] = {}
        for line in filter(str.strip, super().clean(value).splitlines()):
            field, colon, listed = line.partition(":")
            if not colon:
                raise forms.ValidationError(f'Name the field first, as in "title: {line.strip()}".')
            field = field.strip().lower()
            words.setdefault(field, []).extend(_phrases(field, listed.strip()))
        try:
            Rules.parse({"include": words})
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None
        return words

    @staticmethod
    def written(words: dict[str, list[str]]) -> str:
        """The text that `clean` reads back as the same rules."""
        lines = []
        for field, phrases in words.items():
            if field in NAME_FIELDS:
                lines += [f"{field}: {_quoted(name) if name.startswith(QUOTE) else name}" for name in phrases]
            elif phrases:
                listed = (_quoted(each) if {",", QUOTE} & set(each) else each for each in phrases)
                lines.append(f"{field}: {', '.join(listed)}")
        return "\n".join(lines)


def _phrases(field: str, text: str) -> list[str]:
    if field in NAME_FIELDS and not text.startswith(QUOTE):
        return [text] if text else []
    try:
        phrases = next(csv.reader([text], skipinitialspace=True))
    except csv.Error:
        raise forms.ValidationError(f"A phrase for {field} is too long.") from None
    return [phrase.strip() for phrase in phrases if phrase.strip()]


def _quoted(phrase: str) -> str:
    return QUOTE + phrase.replace(QUOTE, 2 * QUOTE) + QUOTE
