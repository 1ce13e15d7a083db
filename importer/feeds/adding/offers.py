"""Adds the offers that were taken from a survey. One that is refused does not stop the others."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import IntegrityError

from importer.feeds import operations
from importer.feeds.adding.addresses import address_key, names_by_address
from importer.feeds.models import Feed


class Outcome(NamedTuple):
    # The new feed's name, or else why there is none.
    name: str = ""
    refusal: str = ""


def add_each(addresses: Iterable[str], *, paused: bool) -> Iterator[Outcome]:
    stored = names_by_address()
    for address in addresses:
        if names := stored.get(key := address_key(address)):
            yield Outcome(refusal=f"It is read by {', '.join(names)} already.")
            continue
        try:
            stored[key] = [operations.add(Feed(url=address, paused=paused)).name]
        except ValidationError as error:
            yield Outcome(refusal=" ".join(error.messages))
        except IntegrityError:
            yield Outcome(refusal="Another feed took its name at the same moment. Add it again.")
        else:
            yield Outcome(stored[key][0])
