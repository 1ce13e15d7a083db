"""What operators do to channels. Each function only writes rows, or raises ValidationError and writes none."""

from typing import TypedDict, Unpack

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from importer.publish.channels.models import Channel, new_secret
from importer.search.errors import quoted, suggestion


class Settings(TypedDict, total=False):
    title: str
    where: str
    public: bool
    page_template: str
    tracking: dict[str, str]
    newest: int


def named(name: str) -> Channel:
    if channel := Channel.objects.find(name):
        return channel
    names = Channel.objects.values_list("name", flat=True)
    raise ValidationError(f"There is no channel {quoted(name)}.{suggestion(name, names)}")


def add(name: str, **settings: Unpack[Settings]) -> Channel:
    """A channel is private unless it is made public."""
    channel = Channel(name=name)
    _apply(channel, settings)
    try:
        with transaction.atomic():
            channel.save(force_insert=True)
    except IntegrityError:
        raise ValidationError({"name": f"The channel {name} exists already."}) from None
    return channel


@transaction.atomic
def edit(name: str, **settings: Unpack[Settings]) -> Channel:
    """The other settings stay. If nothing differs, nothing is written, so readers still get their 304."""
    channel = _locked(name)
    before = channel.as_json()
    _apply(channel, settings)
    if channel.as_json() != before:
        channel.save()
    return channel


@transaction.atomic
def replace_secret(name: str) -> Channel:
    """The addresses that hold the old secret stop working at once."""
    channel = _locked(name)
    channel.secret = new_secret()
    channel.save(update_fields=["secret"])
    return channel


@transaction.atomic
def remove(name: str) -> None:
    """It is refused while a target pushes the channel."""
    _locked(name).delete()


def _locked(name: str) -> Channel:
    return Channel.objects.select_for_update(no_key=True).find(name) or named(name)


def _apply(channel: Channel, settings: Settings) -> None:
    if unknown := settings.keys() - Settings.__annotations__.keys():
        raise TypeError(f"A channel has no setting {min(unknown)}.")
    for setting, value in settings.items():
        setattr(channel, setting, value.strip() if isinstance(value, str) else value)
    channel.clean()
