import re

import pytest
import schemathesis
from django.contrib.staticfiles import finders
from hypothesis import given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from config.wsgi import application
from importer.feeds import operations
from importer.feeds.models import Feed
from importer.listings import corrections
from importer.listings.models import Listing
from scheduler.models import Task
from tests.feedserver import FeedServer
from tests.harness import work_off
from tests.publisher import Publisher, indeed, item

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]


def is_making(route):
    return route.method == "put" or route.label in ("POST /api/feeds", "POST /api/channels")


@pytest.mark.django_db(transaction=True)
def test_no_request_gives_a_500_or_departs_from_the_schema(secret, redis):
    operations.import_now(
        operations.add(Feed(name="rich", url=str(operations.SAMPLE_FILE), is_file=True, paused=True))
    )
    work_off()
    corrections.set_hidden([Listing.objects.latest("pk").pk], True)
    with FeedServer() as server:
        Publisher(server, render=indeed).run([item(1, company="Larkspur"), item(2, title="")])
        schema = schemathesis.openapi.from_wsgi("/api/openapi.json", application)
        routes = [found.ok() for found in schema.get_all_operations()]
        assert len(routes) >= 9

        def call(case):
            return case.call_and_validate(headers={"Authorization": f"Bearer {secret}"}, checks=CHECKS)

        def call_each_rightly():
            rich, board = (
                Listing.objects.visible().filter(source=name).first() for name in ("rich", "board")
            )
            real = {
                "jobs": {"id": rich.pk},
                "tasks": {"id": str(Task.objects.latest("run_at").pk)},
                "limits": {"scope": "queue", "name": "default"},
                **{kind: {"name": "made"} for kind in ("feeds", "channels", "rules")},
            }
            bodies = {
                "POST /api/feeds": {"name": "made", "url": server.url("/made"), "paused": True},
                "PATCH /api/feeds/{name}": {"priority": 2},
                "POST /api/channels": {"name": "made"},
                "PATCH /api/channels/{name}": {"title": "Made"},
                "PUT /api/rules/{name}": {"drop": "title:nothing"},
                "POST /api/rule-trials": {"keep": "title:nothing"},
                "PUT /api/limits/{scope}/{name}": {"concurrency": 5},
                "POST /api/jobs/{id}/join": {"others": [board.pk]},
                "POST /api/companies/block": {"name": "Nobody"},
                "POST /api/companies/unblock": {"name": "Nobody"},
                "POST /api/companies/merge": {"name": rich.company, "others": [board.company]},
                "POST /api/companies/unmerge": {"name": board.company},
            }
            # A record is made first and removed last.
            for route in sorted(routes, key=lambda each: (each.method == "delete", not is_making(each))):
                known = real[route.path.split("/")[2]] if "{" in route.path else None
                body = {"body": bodies[route.label]} if route.label in bodies else {}
                answer = call(route.Case(path_parameters=known, **body))
                assert answer.status_code < 300, (route.label, answer.text)

        call_each_rightly()
        work_off()
        call_each_rightly()

    for route in routes:

        @settings(max_examples=60 if route.path == "/api/jobs" else 12)
        @given(st.one_of(*(route.as_strategy(generation_mode=mode) for mode in GenerationMode)))
        def fuzz(case):
            call(case)

        fuzz()


def test_the_docs_page_loads_only_bundled_files(client, db):
    assets = re.findall(r'(?:src|href)="(?!data:)(.+?)"', client.get("/api/docs").text)
    assert len(assets) == 3
    assert all(finders.find(asset.removeprefix("/static/")) for asset in assets)
