import pytest
from django.test import Client

from dashboard.api import tokens


@pytest.fixture
def secret(db):
    return tokens.create("tests", can_write=True)[1]


@pytest.fixture
def api(secret):
    return Client(headers={"Authorization": f"Bearer {secret}"}, enforce_csrf_checks=True)


@pytest.fixture
def data(api):
    def get(path, **parameters):
        body = api.get(f"/api/{path}", parameters).json()
        assert body["success"], body
        return body["data"]

    return get
