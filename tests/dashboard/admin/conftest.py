import re

import pytest
from django.test import Client
from django.utils.datastructures import MultiValueDict
from lxml.html import fromstring

from tests.dashboard.admin.records import user
from tests.feedserver import FeedServer


def form_values(html):
    (form,) = fromstring(html).xpath("//*[@id='content']//form[@method='post']")
    values = MultiValueDict()
    for field in form.xpath(".//input[not(@value) and @type != 'checkbox']"):
        field.set("value", "")
    for name, value in form.form_values():
        # A browser drops the line end after <textarea>, and sends every other as CRLF.
        values.appendlist(name, re.sub(r"\r?\n", "\r\n", value.removeprefix("\n")))
    return dict(values.lists())


class Visitor(Client):
    def __init__(self, role, **options):
        super().__init__(**options)
        self.force_login(user(role))

    def read(self, url, **query):
        response = self.get(url, query or None)
        assert response.status_code == 200, url
        return response.text

    def form(self, url):
        """What a browser would send if the page's form were submitted untouched."""
        return form_values(self.read(url))

    def act(self, name, *chosen, every=None):
        """Press a button, and return what the next page says of it."""
        choice = {"chosen": list(map(str, chosen))} if every is None else {"every": "1"}
        back = {"next": "/admin/feeds/feed/"}
        response = self.post(f"/admin/do/{name}/{every or ''}", choice | back, follow=True)
        assert response.status_code == 200
        return " ".join(map(str, response.context["messages"]))


@pytest.fixture(autouse=True)
def _own_folders(settings, tmp_path, redis):
    for name in ("pending", "processed", "failed"):
        setattr(settings, f"{name.upper()}_DIR", tmp_path / "dashboard" / name)
        (tmp_path / "dashboard" / name).mkdir(parents=True)


@pytest.fixture
def server():
    with FeedServer() as started:
        yield started


@pytest.fixture
def viewer(db):
    return Visitor("Viewer")


@pytest.fixture
def operator(db):
    return Visitor("Operator")


@pytest.fixture
def root(db):
    return Visitor("Root")
