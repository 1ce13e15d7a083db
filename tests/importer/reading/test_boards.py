"""Addresses are only rewritten here, and never fetched."""

from datetime import timedelta

import pytest

from importer.reading.platforms.boards import default_interval, resolve_board

GREENHOUSE = "boards-api.greenhouse.io/v1/boards/osprey/jobs?content=true&pay_transparency=true"
WORKABLE = "apply.workable.com/api/v1/widget/accounts/osprey?details=true"


@pytest.mark.parametrize(
    ("board", "feed"),
    [
        ("job-boards.greenhouse.io/osprey/?gh_src=1", GREENHOUSE),
        ("boards.greenhouse.io/embed/job_board?for=osprey", GREENHOUSE),
        ("boards-api.greenhouse.io/v1/boards/osprey/jobs", GREENHOUSE),
        ("jobs.lever.co/osprey", "api.lever.co/v0/postings/osprey?mode=json"),
        ("jobs.eu.lever.co/osprey", "api.eu.lever.co/v0/postings/osprey?mode=json"),
        ("jobs.ashbyhq.com/osprey", "api.ashbyhq.com/posting-api/job-board/osprey?includeCompensation=true"),
        ("apply.workable.com/osprey/#jobs", WORKABLE),
        ("osprey.workable.com", WORKABLE),
        ("osprey.recruitee.com/", "osprey.recruitee.com/api/offers/"),
        (
            "careers.smartrecruiters.com/Osprey",
            "api.smartrecruiters.com/v1/companies/Osprey/postings?limit=100",
        ),
        ("osprey.jobs.personio.de", "osprey.jobs.personio.de/xml"),
        ("osprey.jobs.personio.com/?language=en", "osprey.jobs.personio.com/xml?language=en"),
        ("osprey.teamtailor.com/en-GB/jobs", "osprey.teamtailor.com/jobs.rss"),
    ],
)
def test_a_board_resolves_to_its_feed(board, feed):
    for typed in (board, f" https://{board} ", f"https://{feed}"):
        assert resolve_board(typed) == f"https://{feed}"


@pytest.mark.parametrize(
    "url",
    [
        "https://jobs.lever.co/osprey/1234",
        "https://www.workable.com",
        "https://osprey.recruitee.com.example.com",
    ],
)
def test_any_other_address_is_left_alone(url):
    assert resolve_board(url) == url


@pytest.mark.parametrize(
    ("url", "hours"),
    [
        ("https://remotive.com/api/remote-jobs", 6),
        ("https://himalayas.app/jobs/rss", 24),
        ("https://jobicy.com/?feed=job_feed", 1),
        ("https://example.com/remotive.com", 1),
    ],
)
def test_the_default_interval_is_the_publishers_limit(url, hours):
    assert default_interval(url) == timedelta(hours=hours)
