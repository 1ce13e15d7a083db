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
from tests.publisher import Publisher, item

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]


@pytest.mark.django_db(transaction=True)
def test_no_request_gives_a_500_or_departs_from_the_schema(secret, redis):
    operations.import_now(
        operations.add(Feed(name="rich", url=str(operations.SAMPLE_FILE), is_file=True, paused=True))
    )
    work_off()
    corrections.set_hidden([Listing.objects.latest("pk").pk], True)
    with FeedServer() as server:
        Publisher(server).publish([item(1), item(2, title="")])
        real = {"jobs": {"id": Listing.objects.earliest("pk").pk}, "feeds": {"name": "board"}}
        schema = schemathesis.openapi.from_wsgi("/api/openapi.json", application)
        routes = [found.ok() for found in schema.get_all_operations()]
        assert len(routes) >= 9

        def call(case):
            return case.call_and_validate(headers={"Authorization": f"Bearer {secret}"}, checks=CHECKS)

        def call_each_rightly():
            real["tasks"] = {"id": str(Task.objects.latest("run_at").pk)}
            for route in routes:
                known = real[route.path.split("/")[2]] if "{" in route.path else None
                assert call(route.Case(path_parameters=known)).status_code < 300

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
