from tests.importer.reading.helpers import fetch
from tests.importer.reading.platforms.standins import STAND_INS
from tests.importer.reading.platforms.standins.board import Board


def serve(server, name, **options):
    """A stand-in's board, and its address."""
    board = Board(server, **options)
    return board, server.url(STAND_INS[name].build(board))


def read_board(server, stand_in, **options):
    board = Board(server, **options)
    return board, fetch(server.url(stand_in.build(board)), platform=stand_in.platform)
