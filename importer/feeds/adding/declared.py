"""A feed's settings as the API takes them and as a manifest holds them. A mask stands for a stored key."""

from datetime import timedelta
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import transaction
from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from importer.feeds import operations, validators
from importer.feeds.adding.intervals import parse_interval, written_interval
from importer.feeds.models import Feed
from importer.http.secrets import MASK, find_keys, redact_url
from importer.http.unmasking import is_same_site, with_stored_keys
from importer.reading.platforms import registry


class FeedSettings(BaseModel):
    """Only the settings that are given change a feed. Null gives a setting its default."""

    model_config = ConfigDict(alias_generator=to_camel, extra="forbid", str_strip_whitespace=True)

    name: str | None = Field(None, description="Made from the address if it is left out. It cannot change.")
    url: str | None = Field(None, description=f"An http or https address. {MASK} keeps a stored key.")
    platform: str | None = None
    headers: dict[str, str] | list[str] | None = Field(
        None, description=f"Names with values. The value {MASK}, or a list of names, keeps the stored values."
    )
    mapping: dict[str, Any] | None = None
    rules: dict[str, Any] | None = None
    default_company: str | None = None
    default_country: str | None = None
    priority: int | None = None
    interval: str | None = Field(None, description="Such as 30m, 6h or 1d.")
    interval_seconds: int | None = Field(None, ge=0, lt=10**9)
    paused: bool | None = None


def declaration_of(feed: Feed) -> dict[str, Any]:
    """The settings that give this feed, with its keys masked and without those that are not set."""
    settings = {
        "name": feed.name,
        "url": None if feed.is_file else _written_url(feed.url),
        "platform": feed.platform,
        "headers": dict.fromkeys(feed.headers, MASK),
        "mapping": feed.mapping,
        "rules": feed.rules,
        "defaultCompany": feed.default_company,
        "defaultCountry": feed.default_country,
        "priority": feed.priority,
        "interval": written_interval(feed.interval),
        "paused": feed.paused or None,
    }
    return {key: value for key, value in settings.items() if value not in (None, "", {})}


def save(feed: Feed, given: FeedSettings) -> None:
    """Add a new feed with these settings, or change a stored one. Raises ValidationError."""
    if feed.pk and given.name not in (None, feed.name):
        raise ValidationError({"name": "A feed's name cannot change, since it is its listings' source."})
    _assign(feed, given)
    if not feed.pk:
        feed.name, feed.paused = given.name or "", bool(given.paused)
        operations.add(feed)
        return
    with transaction.atomic():
        operations.save_changes(feed)
        if "paused" in given.model_fields_set:
            (operations.pause if given.paused else operations.resume)([feed])
    feed.refresh_from_db()


def mistakes(error: ValidationError) -> list[str]:
    """A sentence for each, led by the setting's public name."""
    by_field = error.message_dict if hasattr(error, "error_dict") else {NON_FIELD_ERRORS: error.messages}
    return [
        message if field == NON_FIELD_ERRORS else f"{to_camel(field)}: {message}"
        for field, messages in by_field.items()
        for message in messages
    ]


def _written_url(url: str) -> str:
    """What may be a key or an id is an id in the address of an employer's public board."""
    platform = registry.for_address(url)
    is_public = platform and platform.kind == "employer" and not find_keys(url, {})
    return url if is_public else redact_url(url)


def _assign(feed: Feed, given: FeedSettings) -> None:
    named, earlier_url = given.model_fields_set, feed.url
    if given.url is not None:
        feed.url, feed.is_file = _whole_url(given.url, feed), False
    elif not feed.url:
        raise ValidationError({"url": "A feed needs an address."})
    kept = feed.headers if is_same_site(earlier_url, feed.url) else {}
    feed.headers = _whole_headers(given.headers if "headers" in named else list(feed.headers), kept)
    if "mapping" in named:
        feed.mapping = given.mapping or {}
    if "rules" in named:
        feed.rules = {kind: words for kind, words in (given.rules or {}).items() if words}
    for name in named & {"platform", "default_company"}:
        setattr(feed, name, getattr(given, name) or "")
    if "default_country" in named:
        feed.default_country = validators.country_code(given.default_country) if given.default_country else ""
    if "priority" in named:
        feed.priority = given.priority
    if named & {"interval", "interval_seconds"}:
        feed.interval = _interval(given)


def _whole_url(url: str, feed: Feed) -> str:
    if not url.isprintable():
        raise ValidationError({"url": "The address must be on one line, with no control characters."})
    if (whole := with_stored_keys(url, "" if feed.is_file else feed.url)) is None:
        raise ValidationError({"url": f"No stored key fits the {MASK} in it. Write the key in its place."})
    return whole


def _whole_headers(given: dict[str, str] | list[str] | None, kept: dict[str, str]) -> dict[str, str]:
    headers = dict.fromkeys(given, MASK) if isinstance(given, list) else given or {}
    try:
        validators.headers(headers)  # Before any name is quoted, since a mistyped one may hold the key.
    except ValidationError as error:
        raise ValidationError({"headers": error}) from None
    stored = {name.lower(): value for name, value in kept.items()}
    whole = {name: stored.get(name.lower(), MASK) if text == MASK else text for name, text in headers.items()}
    if unknown := [name for name, value in whole.items() if MASK in value and value not in kept.values()]:
        raise ValidationError(
            {"headers": f"Give the value of {', '.join(unknown)}: none is stored for this address's host."}
        )
    return whole


def _interval(given: FeedSettings) -> Any:
    """None leaves it to the feed's platform."""
    try:
        if given.interval:
            return parse_interval(given.interval)
    except ValueError as error:
        raise ValidationError({"interval": f"{error}."}) from None
    return None if given.interval_seconds is None else timedelta(seconds=given.interval_seconds)
