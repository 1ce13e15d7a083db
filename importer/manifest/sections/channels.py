"""A manifest's channels. A channel's secret is never in the file: a new channel gets its own."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from importer.manifest.files import Entry
from importer.manifest.sections.section import Section, settings_of
from importer.publish.channels import operations
from importer.publish.channels.models import Channel
from importer.publish.sample import is_sample


class ChannelEntry(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, str_strip_whitespace=True)

    name: str
    title: str = ""
    where: str = ""
    public: bool = False
    page_template: str = ""
    tracking: dict[str, str] = {}
    newest: int = Field(default_factory=lambda: Channel().newest)


class Channels(Section[Channel]):
    key, noun = "channels", "channel"

    def stored(self) -> dict[str, Channel]:
        return {channel.name: channel for channel in Channel.objects.all() if not is_sample(channel)}

    def written(self, record: Channel) -> dict[str, Any]:
        defaults = Channel().as_json()
        return {key: value for key, value in record.as_json().items() if value != defaults[key]}

    def put(self, entry: Entry, record: Channel | None) -> Channel:
        settings = settings_of(ChannelEntry, entry.settings).model_dump()
        return (operations.edit if record else operations.add)(settings.pop("name"), **settings)

    def remark(self, record: Channel, *, is_removed: bool) -> str:
        return "anyone may read it" if record.public and not is_removed else ""

    def remove(self, record: Channel) -> None:
        operations.remove(record.name)
