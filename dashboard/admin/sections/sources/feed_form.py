"""A feed's settings as they are typed. Its keys are never shown."""

from datetime import timedelta
from typing import Any

from django import forms
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldBooleanWidget

from dashboard.admin.sections.sources.word_rules import WordsField
from dashboard.admin.shared.cells import country_name, pretty_json
from dashboard.admin.shared.filters import same_labels
from dashboard.admin.shared.forms import JsonField, code, line
from dashboard.admin.shared.typed_keys import KeyedForm
from importer.feeds import operations, uploads
from importer.feeds.models import Feed
from importer.reading.mapping.names import MAPPED_FIELDS
from importer.reading.platforms import registry
from importer.reading.rules import RULE_FIELDS
from scheduler.periodic.slots import interval_in_words

INTERVALS = [timedelta(minutes=minutes) for minutes in (5, 15, 30, 60, 180, 360, 720, 1440, 10_080)]
OPTIONS = ("default_company", "default_country", "priority", "platform")
MAPPING = '{"format": "json", "items": "results",\n "fields": {"title": "name", "link": "url"}}'


def _countries() -> list[tuple[str, str]]:
    import pycountry

    named = sorted((country_name(country.alpha_2), country.alpha_2) for country in pycountry.countries)
    return [("", "None"), *((alpha_2, name) for name, alpha_2 in named)]


class FeedForm(KeyedForm):
    mapped_fields = tuple(MAPPED_FIELDS)

    # The location of the file that was uploaded with an earlier button.
    upload = forms.CharField(required=False, widget=forms.HiddenInput)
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
    mapping = JsonField(
        dict,
        widget=code(MAPPING, 5),
        help_text="Only for a format that is not detected. The preview then lets you pick each field.",
    )
    include = WordsField("Keep only listings with", "title: python, django")
    exclude = WordsField(
        "Leave out listings with",
        "company: Acme, Inc.",
        f"The fields are {', '.join(RULE_FIELDS)}. Give one company or location a line. In the other fields, "
        'commas separate words, unless they are in quotes: title: intern, "Director, Sales".',
    )

    default_country = forms.ChoiceField(
        choices=_countries,
        required=False,
        widget=UnfoldAdminSelectWidget,
        help_text="It settles a place that several countries have, such as London.",
    )
    platform = forms.ChoiceField(
        choices=[("", "As the address tells"), *same_labels(registry.NAMES)],
        required=False,
        widget=UnfoldAdminSelectWidget,
        help_text="Only for a board on the employer's own domain.",
    )

    class Meta:
        model = Feed
        fields = ("url", "name", "interval", "mapping", "headers", "paused", *OPTIONS)
        help_texts = {"url": "A feed, a public board, a careers page or one of its jobs."}
        labels = {"url": "Address", "paused": "Add it paused"}
        widgets = {
            "url": line("https://example.com/feed.xml"),
            "default_company": line(),
            "priority": line(),
            "paused": UnfoldBooleanWidget,
        }

    def __init__(self, data: Any, instance: Feed, session: Any = None) -> None:
        self.takes_upload = not instance.pk or instance.is_upload
        if self.takes_upload and data and uploads.exists(data.get("upload", "")):
            instance.url, instance.is_file = data["upload"], True
        super().__init__(data, instance, session)
        intervals = sorted({*INTERVALS, instance.interval or INTERVALS[0]})
        self.fields["interval"].choices = [  # type: ignore[attr-defined]
            ("", "hour, or as its publisher allows"),
            *((each.total_seconds(), interval_in_words(each)) for each in intervals),
        ]
        self.initial |= {  # type: ignore[operator]
            "interval": instance.interval and instance.interval.total_seconds(),
            **{kind: WordsField.written(instance.rules.get(kind, {})) for kind in ("include", "exclude")},
        }
        if instance.is_file:
            self.initial["url"] = instance.safe_url
            self.fields["url"].disabled, self.fields["url"].label, self.fields["url"].help_text = (
                True,
                "File",
                "",
            )
        if instance.pk:
            del self.fields["name"], self.fields["paused"]

    @property
    def has_options(self) -> bool:
        return any(field.value() not in (None, "") or field.errors for field in self.options())

    def options(self) -> list[forms.BoundField]:
        """The fields that most feeds do without, which the page folds away."""
        return [self[name] for name in ("headers", "include", "exclude", *OPTIONS)]

    def show_mapping(self, mapping: dict[str, Any]) -> None:
        """Draw the form with the editor's mapping, whose faults the preview tells."""
        self.data["mapping"] = pretty_json(mapping)
        if "save" not in self.data:
            self.errors.pop("mapping", None)

    def clean_url(self) -> str:
        return str(self.instance.url) if self.instance.is_file else super().clean_url()

    def clean_name(self) -> str:
        url, is_file = self.cleaned_data.get("url", ""), self.instance.is_file
        return self.cleaned_data["name"] or operations.suggest_name(url, is_file=is_file)

    def clean(self) -> None:
        super().clean()
        self.instance.rules = {
            kind: words for kind in ("include", "exclude") if (words := self.cleaned_data.get(kind))
        }
