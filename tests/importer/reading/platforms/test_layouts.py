"""What differs between the employers of one platform."""

import json

import pytest

from importer.reading.platforms.labels import read_labelled
from importer.reading.platforms.pages import counts
from tests.importer.reading.helpers import only, read, refusal
from tests.importer.reading.platforms.standins.board import page


@pytest.mark.parametrize(
    ("pairs", "expected"),
    [
        ({"Place : Location": "Leeds | York", "Place : Address": "1 Mill St"}, {"location": "Leeds; York"}),
        ({"Work Location": "Leeds"}, {"location": "Leeds"}),
        ({"Work Location": "Hybrid"}, {"remote": "Hybrid", "workplace": "Hybrid"}),
        ({"Remote:": "No"}, {"remote": "No"}),
        ({"Country/Region": "Peru"}, {"location": "Peru", "country": "Peru"}),
        ({"Location": "Plant 2", "City": "Akron", "State/Province": "Ohio"}, {"location": "Akron, Ohio"}),
        ({"Job Type": "Experienced", "Job Area": "Contracts"}, {"category": "Contracts"}),
        ({"Schedule": "Regular Part-Time"}, {"job_type": "Regular Part-Time"}),
        ({"Advert* : Posted Date": "3/4/2026 9:00 AM"}, {"posted_date": "2026-03-04"}),
        ({"Posted Date": "03/04/2026 09:00"}, {}),
    ],
)
def test_labelled_values(pairs, expected):
    assert {
        name: value for name, value in read_labelled(pairs.items())._asdict().items() if value
    } == expected


@pytest.mark.parametrize("total", ["1,633", "1.633", "1\u202f633", "1633"])
def test_a_total_in_any_language(total):
    assert counts(f"Ergebnisse 1 – 25 von {total}") == [1, 25, 1633]


def test_successfactors_tiles():
    tile = (
        '<li class="job-tile"><a class="jobTitle-link" href="/job/Baker/7/">Baker</a>'
        '<div id="job-7-desktop-section-location-value">Leeds, GB</div></li>'
    )
    result = read(
        page(f'<span id="tile-search-results-label">Showing 1 to 1 of 9 Jobs</span><ul>{tile}</ul>')
    )
    assert [(job.source_id, job.location) for job in result.listings] == [("7", "Leeds, GB")]
    assert not result.complete


def test_jazzhrs_table():
    job = only(
        page(
            '<table><tr class="resumator_odd_row"><td><a href="/apply/jobs/details/AbCdEfGhIj?&">Baker</a>'
            '<span class="resumator_department">Ovens</span></td><td>Dayton, OH</td></tr></table>'
        )
    )
    assert (job.source_id, job.category, job.location) == ("AbCdEfGhIj", "Ovens", "Dayton, OH")


def test_jobvites_link_around_a_whole_row():
    row = '<p class="jv-job-list-name">Baker</p><p class="jv-job-list-location">3 Locations</p>'
    job = only(page(f'<ul class="jv-job-list"><li><a href="/osprey/job/oB1">{row}</a></li></ul>'))
    assert (job.title, job.location, job.link) == ("Baker", None, "https://jobs.jobvite.com/osprey/job/oB1")


def test_gems_graphql_answer():
    posting = {
        "extId": "e1",
        "title": "Baker",
        "locations": [{"name": "Leeds"}],
        "job": {"locationType": "REMOTE"},
    }
    job = only(json.dumps([{"data": {}}, {"data": {"oatsExternalJobPostings": {"jobPostings": [posting]}}}]))
    assert (job.source_id, job.location, job.remote) == ("e1", "Leeds", True)


def test_taleos_page_without_labels():
    values = [*["true"] * 9, "Baker", "B7", "!*!%3Cp%3E100% rye%3C/p%3E", "GB-ENG-Leeds"]
    job = only(
        f"<script>api.fillList('requisitionDescriptionInterface', 'descRequisition', {values});</script>"
    )
    assert (job.source_id, job.description, job.location) == ("B7", "<p>100% rye</p>", "GB-ENG-Leeds")


def test_a_workday_row_with_only_a_number_counts_towards_the_total():
    result = read(json.dumps({"total": 1, "jobPostings": [{"bulletFields": ["R1"]}]}))
    assert (result.counts, result.complete) == ({"filtered": 1}, True)


NO_COMPANY = json.dumps({"props": {"pageProps": {"initialState": {"company": {}, "jobs": {"items": []}}}}})


@pytest.mark.parametrize(
    ("platform", "content"),
    [
        ("join", f'<script id="__NEXT_DATA__">{NO_COMPANY}</script>'),
        ("icims", '<div class="iCIMS_ListingsPage"><a href="/jobs/7/baker/job">Baker</a></div>'),
        ("successfactors", '<input class="keywordsearch-q"><div id="drawn-by-script"></div>'),
    ],
)
def test_a_page_whose_jobs_cannot_be_seen_is_no_empty_board(platform, content):
    assert "is not a list of jobs" in str(refusal(read, page(content), platform=platform))
