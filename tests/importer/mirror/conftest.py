import pytest
from pymongo import MongoClient

from config.local import servers, startup
from importer.mirror.models import Collection
from importer.mirror.target import RECEIPTS
from tests.feedserver import FeedServer
from tests.publisher import Publisher, indeed


@pytest.fixture(autouse=True)
def mirror_on(settings):
    settings.MONGODB_URI = startup.home().mongodb_uri
    settings.EMBEDDED_MONGODB = False


@pytest.fixture
def mongod(embedded):
    servers.start([embedded["mongodb"]])
    return embedded["mongodb"]


@pytest.fixture
def mongo(mongod, transactional_db, redis, settings):
    """The mirror's database, emptied. It keeps its indexes, which are slow to make."""
    with MongoClient(settings.MONGODB_URI, tz_aware=True, serverMonitoringMode="poll") as client:
        database = client[settings.MONGODB_DB]
        for name in (*Collection.values, RECEIPTS):
            database[name].delete_many({})
        yield database


@pytest.fixture
def server():
    with FeedServer() as running:
        yield running


@pytest.fixture
def board(mongo, server):
    return Publisher(server, "board", indeed)
