import json
import threading
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from importer.feeds import operations
from importer.listings import corrections
from importer.listings.changes import last_sequence
from importer.listings.followers import follower as follower_module
from importer.listings.followers import registry
from importer.listings.followers.actors import check_followers
from importer.listings.followers.follower import Follower
from importer.listings.models import Listing
from importer.search.models import Progress
from scheduler.models import Task, Worker
from tests.harness import work_off
from tests.listings import feed_named, store

pytestmark = pytest.mark.django_db


@pytest.fixture
def declare(monkeypatch):
    def only(*followers):
        monkeypatch.setattr(registry, "_modules", lambda: [SimpleNamespace(followers=lambda: followers)])

    return only


def recording(batches, **options):
    def handle(changes):
        batches.append([*(listing.title for listing in changes.listings), *changes.removed_ids])

    return Follower("recorder", handle, **options)


def test_each_change_is_handled_once_in_batches_until_a_rebuild():
    follower = recording(batches := [], batch_size=2)
    gone = store("Gone", feed="other")
    store("One"), store("Two")
    operations.remove(feed_named("other"))
    assert follower.backlog().due == 3
    assert follower.backlog(most=1).summary().startswith("at least 2 due")
    assert (follower.catch_up(), follower.catch_up()) == (3, 0)
    assert (batches, follower.backlog().summary()) == ([["One", "Two"], [gone.pk]], "up to date")
    follower.rebuild()
    assert follower.catch_up() == 3


def test_a_follower_can_start_from_now():
    follower = recording(batches := [])
    store("Old")
    follower.move_to(last_sequence())
    store("New")
    follower.catch_up()
    assert batches == [["New"]]


def test_a_batch_that_fails_stays_due_and_its_writes_are_undone():
    def handle(changes):
        corrections.set_hidden([changes.listings[0].pk], True)
        raise ZeroDivisionError

    follower = Follower("failing", handle)
    store("One")
    with pytest.raises(ZeroDivisionError):
        follower.step()
    assert (follower.backlog().due, Listing.objects.get().hidden) == (1, False)


def test_large_descriptions_make_small_batches(monkeypatch):
    monkeypatch.setattr(follower_module, "BATCH_BYTES", 250)
    for title, size in (("Huge", 1000), ("One", 100), ("Two", 100), ("Three", 100)):
        store(title, description="x" * size)
    recording(batches := []).catch_up()
    assert batches == [["Huge"], ["One", "Two"], ["Three"]]


def test_a_command_catches_up_followers_that_give_each_other_work(declare):
    def hide_all(changes):
        corrections.set_hidden([listing.pk for listing in changes.listings], True)

    first, background = recording([], runs_in_commands=True), Follower("background", print)
    declare(first, Follower("hider", hide_all, runs_in_commands=True), background)
    store("One")
    registry.catch_up_for_command()
    due = {name: backlog.due for name, backlog in registry.backlogs().items()}
    assert (due, Listing.objects.get().hidden) == ({"recorder": 0, "hider": 0, "background": 1}, True)


@pytest.mark.django_db(transaction=True)
def test_one_task_serves_a_burst_and_a_lost_signal_is_made_up_for(declare, redis):
    declare(recording(batches := []), Follower("off", print, is_on=False))
    tasks = Task.objects.filter(actor="follow_changes")
    store("Unannounced")
    assert not tasks.exists()
    check_followers()
    work_off()
    Worker.objects.create(name="live", pid=1, threads=1)
    store("One"), store("Two")
    work_off(ignore_delays=True)
    assert (batches, tasks.get().state) == ([["Unannounced"], ["One", "Two"]], "SUCCEEDED")
    store("Three")
    assert tasks.count() == 2


@pytest.mark.django_db(transaction=True)
def test_two_processes_never_handle_the_same_batch(redis):
    inside, release = threading.Event(), threading.Event()

    def slowly():
        Follower("recorder", lambda changes: (inside.set(), release.wait(45))).step()
        connection.close()

    store("One")
    (other := threading.Thread(target=slowly)).start()
    inside.wait(45)
    follower = recording(batches := [])
    assert follower.step(wait=False) == 0
    release.set()
    assert (follower.catch_up(), batches) == (0, [])
    other.join()


def test_the_command_shows_and_works_off_the_backlog_from_the_stored_cursor(capsys):
    Progress.objects.create(pk=1, cursor=store("Indexed").sequence)
    store("Due")
    call_command("followers", "list", "--json")
    due = {line["name"]: line["due"] for line in map(json.loads, capsys.readouterr().out.splitlines())}
    assert due["search"] == 1
    call_command("followers", "sync", "search")
    call_command("followers", "rebuild", "search")
    assert capsys.readouterr().out == "search: changes handled: 1.\nsearch: changes handled: 2.\n"
    with pytest.raises(CommandError, match="No follower named 'mirror' is on"):
        call_command("followers", "sync", "mirror")


def test_a_listing_with_few_fields_loads_and_saves_as_any_other(django_assert_num_queries):
    stored = store("One", company="Fjord AS")
    (listing,) = recording([], fields=("title",)).changes_after(0).listings
    with django_assert_num_queries(0):
        assert (listing, listing.title, listing.sequence) == (stored, "One", stored.sequence)
    assert (
        listing.get_deferred_fields() == Listing.objects.only("title", "sequence").get().get_deferred_fields()
    )
    assert listing.company == "Fjord AS"
    listing.save()
    assert Listing.objects.get().source == stored.source
