"""The JSON of `dumpdata`. Django's own cuts times to the millisecond, so loaded rows would differ."""

from datetime import datetime
from typing import Any

from django.core.serializers import json

Deserializer = json.Deserializer


class _Encoder(json.DjangoJSONEncoder):
    def default(self, value: Any) -> Any:
        return value.isoformat() if isinstance(value, datetime) else super().default(value)


class Serializer(json.Serializer):
    def start_serialization(self) -> None:
        self.options.setdefault("cls", _Encoder)
        super().start_serialization()
