"""A feed's settings as they are typed. Stored secrets are shown masked, and kept unless they are replaced."""

import re
from datetime import timedelta
from typing import Any

from django import forms
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldBooleanWidget

from dashboard.admin.shared.forms import JsonField, code, line
from importer.feeds import operations
from importer.feeds.management.options import parse_header
from importer.feeds.models import Feed
from importer.http.secrets import MASK
from importer.reading.rules import RULE_FIELDS, Rules
from scheduler.periodic.slots import interval_in_words

INTERVALS = [timedelta(minutes=minutes) for minutes in (5, 15, 30, 60, 180, 360, 720, 1440, 10_080)]
MAPPING = '{"format": "json", "items": "results",\n "fields": {"title": "name", "link": "url"}}'


class WordsField(forms.CharField):
    """Lines of `field: word, word`."""

    def __init__(self, label: str, example: str, help_text: str = "") -> None:
        super().__init__(label=label, required=False, widget=code(example, 2), help_text=help_text)

    def clean(self, value: Any) -> dict[str, list[str]]:
        words: dict[str, list[str]] = {}
        for rule in filter(str.strip, super().clean(value).splitlines()):
            field, colon, listed = rule.partition(":")
            if not colon:
                raise forms.ValidationError(f'Name the field first, as in "title: {rule.strip()}".')
            words.setdefault(field.strip().lower(), []).extend(
                filter(None, map(str.strip, listed.split(",")))
            )
        try:
            Rules.parse({"include": words})
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None
        return words

    @staticmethod
    def written(words: dict[str, list[str]]) -> str:
        return "\n".join(f"{field}: {', '.join(listed)}" for field, listed in words.items())


class FeedForm(forms.ModelForm):  # type: ignore[type-arg]
    name = forms.CharField(
        required=False,
        widget=line("Made from the address"),
        help_text="The source of its listings. It cannot be changed later.",
    )
    interval = forms.TypedChoiceField(
        label="Import every",
        required=False,
        coerce=lambda seconds: timedelta(seconds=float(seconds)),
        empty_value=None,
        widget=UnfoldAdminSelectWidget,
    )
    mapping = JsonField(dict, widget=code(MAPPING, 5), help_text="Only for a format that is not detected.")
    headers = forms.CharField(
        label="Request headers",
        required=False,
        widget=code("Authorization: Bearer …", 2),
        help_text="One a line.",
    )
    include = WordsField("Keep only listings with", "title: python, django")
    exclude = WordsField(
        "Leave out listings with", "company: Acme", f"The fields are {', '.join(RULE_FIELDS)}."
    )

    class Meta:
        model = Feed
        fields = ("url", "name", "interval", "mapping", "headers", "default_company", "paused")
        labels = {"url": "Address", "paused": "Add it paused"}
        widgets = {
            "url": line("https://example.com/feed.xml"),
            "default_company": line(),
            "paused": UnfoldBooleanWidget,
        }

    def __init__(self, data: Any, instance: Feed) -> None:
        super().__init__(data, instance=instance)
        self.stored_url, self.stored_headers = instance.url, instance.headers
        intervals = sorted({*INTERVALS, instance.interval or INTERVALS[0]})
        self.fields["interval"].choices = [  # type: ignore[attr-defined]
            ("", "hour, or as its publisher allows"),
            *((each.total_seconds(), interval_in_words(each)) for each in intervals),
        ]
        self.initial |= {  # type: ignore[operator]
            "url": instance.safe_url,
            "interval": instance.interval and instance.interval.total_seconds(),
            "headers": "\n".join(f"{name}: {MASK}" for name in instance.headers),
            **{kind: WordsField.written(instance.rules.get(kind, {})) for kind in ("include", "exclude")},
        }
        self.fields["url"].disabled = instance.is_file
        if instance.pk:
            del self.fields["name"], self.fields["paused"]

    @property
    def has_options(self) -> bool:
        return any(self[name].value() for name in ("headers", "include", "exclude", "default_company"))

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        if url == self.initial["url"]:
            return self.stored_url
        if MASK in url:
            raise forms.ValidationError(f"Type the key again, in place of {MASK}.")
        return url

    def clean_name(self) -> str:
        return self.cleaned_data["name"] or operations.suggest_name(self.cleaned_data.get("url", ""))

    def clean_headers(self) -> dict[str, str]:
        try:
            headers = dict(map(parse_header, filter(str.strip, self.cleaned_data["headers"].splitlines())))
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None
        same_origin = _origin(self.cleaned_data.get("url", self.stored_url)) == _origin(self.stored_url)
        for name in [name for name, value in headers.items() if value == MASK]:
            if not (same_origin and name in self.stored_headers):
                raise forms.ValidationError(
                    f"Type the value of {name} again: a key is kept for its own host only."
                )
            headers[name] = self.stored_headers[name]
        return headers

    def clean(self) -> None:
        super().clean()
        self.instance.rules = {
            kind: words for kind in ("include", "exclude") if (words := self.cleaned_data.get(kind))
        }


def _origin(url: str) -> list[str]:
    """What stands before the path. Unlike urlsplit, this takes a mistyped address."""
    return re.split("[/?#]", url)[:3]
