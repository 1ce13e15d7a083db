"""Forms that take an address and request headers, either of which may hold a key.

A key is never sent to the browser, not even one that was typed a moment ago. The form shows a mask in its
place, and a mask that comes back stands for the key: the one last typed in this form, which waits in the
session, or else the stored one.
"""

import re
import secrets
from collections.abc import MutableMapping
from contextlib import suppress
from typing import Any

from django import forms

from dashboard.admin.shared.editing import EditForm
from dashboard.admin.shared.forms import code
from importer.feeds.management.options import parse_header
from importer.http.secrets import MASK, redact_url

SESSION_KEY = "typed_keys"
MOST_OPEN_FORMS = 5


class KeyedForm(EditForm):
    """For a model with `url` and `headers`. Draw `draft` with the other fields, and call `forget_keys` on saving."""

    draft = forms.CharField(required=False, widget=forms.HiddenInput)
    headers = forms.CharField(
        label="Request headers",
        required=False,
        widget=code("Authorization: Bearer …", 2),
        help_text=f"One a line. A value shows as {MASK} from now on, and is kept unless you replace it.",
    )

    def __init__(self, data: Any, instance: Any, session: Any = None, **options: Any) -> None:
        super().__init__(data, instance=instance, **options)
        self._session: MutableMapping[str, Any] = {} if session is None else session
        self._draft = self.data.get("draft", "")
        typed = self._session.get(SESSION_KEY, {}).get(self._draft)
        self._known = [typed] if typed else []
        self._known.append({"url": instance.url, "headers": instance.headers})
        self.initial |= {"url": redact_url(instance.url), "headers": _masked(instance.headers)}  # type: ignore[operator]

    def clean_url(self) -> str:
        if (url := self._whole_url()) is None:
            raise forms.ValidationError(f"Type the key again, in place of {MASK}.")
        return url

    def clean_headers(self) -> dict[str, str]:
        try:
            typed = dict(map(parse_header, filter(str.strip, self.cleaned_data["headers"].splitlines())))
        except ValueError as error:
            raise forms.ValidationError(
                f"{error} The other line was dropped, as it may hold a key."
            ) from None
        headers = self._whole_headers(typed)
        for name in typed.keys() - headers.keys():
            raise forms.ValidationError(
                f"Type the value of {name} again: a key is kept for its own host only."
            )
        return headers

    def full_clean(self) -> None:
        super().full_clean()
        if self.is_bound:
            self._replace_keys_with_masks()

    def forget_keys(self) -> None:
        drafts = self._session.get(SESSION_KEY, {})
        self._session[SESSION_KEY] = {draft: keys for draft, keys in drafts.items() if draft != self._draft}

    def _replace_keys_with_masks(self) -> None:
        typed: dict[str, str] = {}
        for line in self.data.get("headers", "").splitlines():
            with suppress(ValueError):
                typed.update([parse_header(line)])
        url = self._whole_url() or self.data.get("url", "").strip()
        keys = {"url": url, "headers": self._whole_headers(typed)}
        self.forget_keys()
        self._draft = self._draft or secrets.token_hex()
        drafts = [*self._session[SESSION_KEY].items(), (self._draft, keys)]
        self._session[SESSION_KEY] = dict(drafts[-MOST_OPEN_FORMS:])
        self.data = self.data.copy()
        for name, value in (("url", redact_url(url)), ("headers", _masked(typed)), ("draft", self._draft)):
            self.data[name] = value

    def _whole_url(self) -> str | None:
        """The address with its key put back, or None if it holds a mask that stands for no known key."""
        typed: str = self.cleaned_data.get("url") or self.data.get("url", "").strip()
        for known in self._known:
            if typed in (known["url"], redact_url(known["url"])):
                return None if MASK in known["url"] else str(known["url"])
        return None if MASK in typed else typed

    def _whole_headers(self, typed: dict[str, str]) -> dict[str, str]:
        """Masks are replaced by their keys. A key never follows the form to another host, so those are left out."""
        origin = _origin(self._whole_url() or self.data.get("url", ""))
        keys: dict[str, str] = {}
        for known in self._known:
            if not known["url"] or _origin(known["url"]) == origin:
                keys = known["headers"] | keys
        whole = {name: keys.get(name) if value == MASK else value for name, value in typed.items()}
        return {name: value for name, value in whole.items() if value is not None}


def _masked(headers: dict[str, str]) -> str:
    return "\n".join(f"{name}: {MASK}" for name in headers)


def _origin(url: str) -> list[str]:
    """The scheme and the host. Unlike urlsplit, this takes a mistyped address."""
    return re.split("[/?#]", redact_url(url).replace(f"{MASK}@", ""))[:3]
