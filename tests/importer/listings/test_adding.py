"""New listings go to PostgreSQL as bound parameters, by a way that Django and psycopg do not offer."""

import select
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.db import IntegrityError, OperationalError, connection
from django.utils import timezone

from importer.listings.entries import pack_items
from importer.listings.models import Listing
from importer.listings.store.adding import add_entries
from importer.listings.store.lock import listings_lock
from importer.reading.item import Context, Item, RawListing
from tests.listings import feed_named


def entries(*descriptions):
    raws = (RawListing(id=str(n), title="Cook", description=text) for n, text in enumerate(descriptions))
    return pack_items([Item(raw, Context()) for raw in raws], timezone.now()).entries


@contextmanager
def relay_that_stalls(upstream, after):
    """Gives a port. To PostgreSQL, its client is one that freezes when it has sent so many bytes."""

    def relay():
        with listener.accept()[0] as client:
            listener.close()
            sent = 0
            while sent < after:
                for end in select.select([client, server], [], [])[0]:
                    data = end.recv(65_536)
                    (server if end is client else client).sendall(data)
                    sent += len(data) * (end is client)
            server.settimeout(30)
            while server.recv(65_536):  # Until PostgreSQL gives up.
                pass

    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.socket(socket.AF_UNIX) as server,
        ThreadPoolExecutor(1) as thread,
    ):
        server.connect(upstream)
        relayed = thread.submit(relay)
        yield listener.getsockname()[1]
        relayed.result()


def test_each_listing_gets_its_own_description_as_text(db):
    texts = ["", "<p>'); DROP TABLE feeds_copy; --</p>", "", '<p>{"a", NULL} \\x00 $1 $$ é 求人 🙂</p>', ""]
    feed = feed_named("board")
    with listings_lock():
        ids = add_entries(feed.pk, feed.name, entries(*texts))

    stored = [Listing.objects.get(pk=pk) for pk in ids]
    assert [listing.description or "" for listing in stored] == texts
    assert [listing.copies.get(feed=feed).said["id"] for listing in stored] == list("01234")
    assert (stored[0].description, stored[0].source, stored[0].sources) == (None, "board", ["board"])


def test_a_refusal_is_djangos_error_and_stores_nothing(db):
    feed = feed_named("board")
    with pytest.raises(IntegrityError, match="copy_key"), listings_lock():
        add_entries(feed.pk, feed.name, entries("One") * 2)
    assert not Listing.objects.exists()


def test_a_process_that_freezes_amid_a_batch_loses_the_lock(transactional_db, monkeypatch):
    feed, server = feed_named("board"), connection.settings_dict

    def add():
        with listings_lock():
            connection.cursor().execute("SET LOCAL idle_in_transaction_session_timeout = 500")
            add_entries(feed.pk, feed.name, entries(*["x" * 20_000] * 50))

    with (
        relay_that_stalls(f"{server['HOST']}/.s.PGSQL.{server['PORT']}", after=300_000) as port,
        monkeypatch.context() as patch,
    ):
        connection.close()
        patch.setitem(server, "HOST", "127.0.0.1")
        patch.setitem(server, "PORT", port)
        with pytest.raises(OperationalError):
            add()
        connection.close()
    with listings_lock():
        assert not Listing.objects.exists()
