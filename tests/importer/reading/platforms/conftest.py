import pytest

from tests.importer.reading.platforms.standins import STAND_INS


@pytest.fixture(params=STAND_INS)
def stand_in(request):
    return STAND_INS[request.param]
