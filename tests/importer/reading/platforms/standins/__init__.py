"""A stand-in for each platform's server, with made-up jobs. It answers only the requests that the real one would."""

from tests.importer.reading.platforms.standins import employers, hosted, services, suites
from tests.importer.reading.platforms.standins.board import STAND_INS

__all__ = ["STAND_INS", "employers", "hosted", "services", "suites"]
