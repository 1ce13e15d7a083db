import pytest

from importer.publish.channels import operations


@pytest.fixture
def channel(db):
    return operations.add(
        "cooks", where="title:cook", public=True, page_template="https://board.example/jobs/{id}"
    )


@pytest.fixture
def fetch(client, channel):
    """Gives the bytes of one of the channel's files."""

    def fetch(name):
        response = client.get(f"/channels/cooks/{name}")
        assert response.status_code == 200
        return response.getvalue()

    return fetch
