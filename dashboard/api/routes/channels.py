"""Channels: their settings and addresses. Their listings are at /jobs?channel=NAME."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from ninja import Body, Router
from ninja.errors import HttpError
from pydantic import ConfigDict, Field

from dashboard.api import schemas
from dashboard.api.access import requires
from dashboard.api.answers import success
from importer.publish.channels import operations
from importer.publish.channels.models import Channel
from importer.publish.files.catalogue import file_names, path_of

router = Router(tags=["Channels"], by_alias=True, auth=requires("publish.view_channel"))
MAY_CHANGE = requires("publish.change_channel")


class ChannelSettings(schemas.Shape):
    model_config = ConfigDict(strict=True)

    title: str = ""
    where: str = Field("", description="Which listings it holds.", examples=["title:python AND country:CA"])
    public: bool = False
    page_template: str = Field("", examples=["https://board.example/jobs/{id}"])
    tracking: dict[str, str] = Field({}, examples=[{"utm_source": "board"}])
    newest: int = Field(100, description="How many listings rss.xml and feed.json hold.")


class NewChannel(ChannelSettings):
    name: str = Field(examples=["python-canada"])


class StoredChannel(NewChannel):
    addresses: dict[str, str] = Field(description="By the name of the file.")
    secret: str = Field("", description="Present when it has just been made. The addresses then hold it.")


class RemovedChannel(schemas.Shape):
    name: str


@router.get("/channels", response=schemas.answers(list[StoredChannel]))
def list_channels(request: HttpRequest) -> HttpResponse:
    """Every channel, by name."""
    return success([_as_json(request, channel) for channel in Channel.objects.all()])


@router.post("/channels", response=schemas.answers(StoredChannel, 201), auth=requires("publish.add_channel"))
def add_channel(request: HttpRequest, given: Body[NewChannel]) -> HttpResponse:
    """Add a channel. It is private unless `public` is true."""
    channel = operations.add(**given.model_dump(exclude_unset=True))
    location = reverse("rest:get_channel", args=[channel.name])
    return success(_as_json(request, channel, with_secret=not channel.public), 201, {"Location": location})


@router.get("/channels/{name}", response=schemas.answers(StoredChannel))
def get_channel(request: HttpRequest, name: str) -> HttpResponse:
    """One channel."""
    return success(_as_json(request, _found(name)))


@router.patch("/channels/{name}", response=schemas.answers(StoredChannel), auth=MAY_CHANGE)
def edit_channel(request: HttpRequest, name: str, given: Body[ChannelSettings]) -> HttpResponse:
    """Change the settings that are given. The others stay."""
    channel = operations.edit(_found(name).name, **given.model_dump(exclude_unset=True))
    return success(_as_json(request, channel))


@router.post("/channels/{name}/secret", response=schemas.answers(StoredChannel), auth=MAY_CHANGE)
def replace_channel_secret(request: HttpRequest, name: str) -> HttpResponse:
    """Make a new secret. The addresses that hold the old one stop working at once."""
    channel = operations.replace_secret(_found(name).name)
    return success(_as_json(request, channel, with_secret=True))


@router.delete(
    "/channels/{name}", response=schemas.answers(RemovedChannel), auth=requires("publish.delete_channel")
)
def remove_channel(request: HttpRequest, name: str) -> HttpResponse:
    """Remove a channel. It is refused while a target pushes it."""
    operations.remove(_found(name).name)
    return success({"name": name})


def _found(name: str) -> Channel:
    if channel := Channel.objects.find(name):
        return channel
    raise HttpError(404, "No channel has this name")


def _as_json(request: HttpRequest, channel: Channel, *, with_secret: bool = False) -> dict[str, Any]:
    """A read-only token is never given the secret, since that would outlast the token."""
    paths = {name: path_of(channel, name, with_secret=with_secret) for name in file_names(channel)}
    addresses = {name: request.build_absolute_uri(path) for name, path in paths.items()}
    return channel.as_json() | {"addresses": addresses} | ({"secret": channel.secret} if with_secret else {})
