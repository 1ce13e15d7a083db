"""Addresses are only rewritten here, and never fetched."""

import json
from datetime import timedelta

import pytest

from importer.errors import FeedError
from importer.reading.platforms import registry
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
        ("osprey.bamboohr.com/jobs/embed2.php", "osprey.bamboohr.com/careers"),
        ("osprey.breezy.hr", "osprey.breezy.hr/json"),
        ("osprey.homerun.co", "feed.homerun.co/osprey"),
        ("osprey.applytojob.com", "osprey.applytojob.com/apply"),
        ("osprey.pinpointhq.com/en", "osprey.pinpointhq.com/postings.json"),
        ("jobs.gem.com/osprey", "api.gem.com/job_board/v0/osprey/job_posts/"),
        ("ats.rippling.com/en-GB/osprey/jobs", "api.rippling.com/platform/api/ats/v1/board/osprey/jobs"),
        ("osprey.career.softgarden.de", "osprey.career.softgarden.de/jobs.feed.json"),
        ("osprey.zohorecruit.com.au/jobs/Careers", "osprey.zohorecruit.com.au/jobs/Careers/rss"),
        (
            "us9.dayforcehcm.com/CandidatePortal/en-CA/osprey",
            "jobs.dayforcehcm.com/en-CA/osprey/CANDIDATEPORTAL",
        ),
        (
            "www.arbeitsagentur.de/jobsuche/suche?was=Koch",
            "rest.arbeitsagentur.de/jobboerse/jobsuche-service/pc/v6/jobs?was=Koch",
        ),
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
        "https://osprey.wd5.myworkdayjobs.com/en-US",
        "https://osprey.wd5.myworkdayjobs.com/Careers/job/Leeds/Baker_R1",
        "https://api.lever.co/v0/postings/osprey?mode=xml",
        "https://osprey.teamtailor.com/jobs.json",
        "https://himalayas.app/jobs/rss",
        "https://jobs.dayforcehcm.com/en-US",
        "https://cdn02.icims.com",
        "https://example.com/?next=https://jobs.lever.co/osprey",
    ],
)
def test_any_other_address_is_left_alone(url):
    assert resolve_board(url) == url
    assert registry.for_address(url) is None


@pytest.mark.parametrize("platform", [p for p in registry.platforms() if p.addresses], ids=lambda p: p.name)
def test_an_example_and_its_stored_address_lead_to_their_platform(platform):
    stored = resolve_board(platform.example)
    assert registry.for_address(platform.example) is registry.for_address(stored) is platform
    assert resolve_board(stored) == stored
    assert registry.named(platform.name.upper()) is platform


@pytest.mark.parametrize(
    ("board", "job"),
    [
        ("jobs.lever.co/osprey", "/12ab/apply"),
        ("job-boards.greenhouse.io/osprey", "/jobs/12"),
        ("jobs.ashbyhq.com/osprey", "/12ab"),
        ("apply.workable.com/osprey", "/j/12AB/"),
        ("osprey.recruitee.com", "/o/baker"),
        ("jobs.smartrecruiters.com/Osprey", "/12-baker"),
        ("osprey.jobs.personio.de", "/job/12"),
        ("osprey.teamtailor.com", "/jobs/12-baker"),
        ("www.comeet.com/jobs/osprey/A1.002", "/baker/B3.004"),
        ("jobs.gem.com/osprey", "/12ab"),
        ("osprey.pinpointhq.com", "/en/postings/12ab"),
        ("osprey.wd5.myworkdayjobs.com/en-US/Careers", "/job/Leeds/Baker_R1?source=x"),
        ("wd3.myworkdaysite.com/recruiting/osprey/Careers", "/details/Baker_R1"),
        ("abcd.fa.em2.oraclecloud.com/hcmUI/CandidateExperience/en/sites/CX_1", "/job/12/"),
        ("career5.successfactors.eu/career?company=osprey", "&career_job_req_id=12"),
        ("recruiting2.ultipro.com/OSP1/JobBoard/12-ab", "/OpportunityDetail?opportunityId=1"),
        (
            "workforcenow.adp.com/mascsr/default/mdf/recruitment/recruitment.html?cid=c1&ccId=19_1",
            "&jobId=12",
        ),
        ("jobs.dayforcehcm.com/en-US/osprey/CANDIDATEPORTAL", "/jobs/12"),
        ("osprey.eightfold.ai/careers", "/job/12"),
        ("osprey.jibeapply.com/jobs", "/12"),
        ("osprey.bamboohr.com/careers", "/12"),
        ("osprey.breezy.hr", "/p/12ab-baker"),
        ("osprey.homerun.co", "/baker/en"),
        ("osprey.applytojob.com/apply", "/AbCdEfGhIj/Baker"),
        ("jobs.jobvite.com/osprey", "/job/oAb1"),
        ("join.com/companies/osprey", "/12-baker"),
        ("ats.rippling.com/osprey/jobs", "/12-ab"),
        ("osprey.career.softgarden.de", "/jobs/12/Baker"),
        ("osprey.zohorecruit.eu/jobs/Careers", "/12/Baker"),
    ],
)
def test_a_job_leads_to_its_board(board, job):
    assert registry.for_address(f"https://{board}{job}") is None
    assert registry.board_of(f"https://{board}{job}") == registry.for_address(board).match(board)


@pytest.mark.parametrize(
    ("job", "board"),
    [
        ("careers-osprey.icims.com/jobs/12/baker/job", "careers-osprey.icims.com/jobs/search"),
        (
            "osprey.taleo.net/careersection/2/jobdetail.ftl?job=12",
            "osprey.taleo.net/careersection/2/jobsearch.ftl",
        ),
    ],
)
def test_a_job_leads_to_its_search_page(job, board):
    assert registry.board_of(job) == f"https://{board}"


@pytest.mark.parametrize(
    ("board", "first"),
    [
        (
            "osprey.wd5.myworkdayjobs.com/fr-CA/Careers/jobs",
            "osprey.wd5.myworkdayjobs.com/wday/cxs/osprey/Careers/jobs",
        ),
        (
            "wd3.myworkdaysite.com/en-US/recruiting/osprey/Ext",
            "wd3.myworkdaysite.com/wday/cxs/osprey/Ext/jobs",
        ),
        ("jooble.org/api/k3y?keywords=baker", "jooble.org/api/k3y"),
        ("jobs.jobvite.com/osprey/search?q=baker&p=3", "jobs.jobvite.com/osprey/search?q=baker&nl=1"),
    ],
)
def test_the_first_request(board, first):
    assert registry.for_address(board).first_request(f"https://{board}").url == f"https://{first}"


def test_workday_keeps_the_filters_of_its_address():
    leeds, york = "a" * 32, "b" * 32
    address = f"https://osprey.wd5.myworkdayjobs.com/Careers?q=baker&locations={leeds}&locations={york}&utm_id={york}"
    body = json.loads(registry.named("workday").first_request(address).body)
    assert (body["searchText"], body["appliedFacets"]) == ("baker", {"locations": [leeds, york]})


@pytest.mark.parametrize("name", ["workday", "taleo", "ukg", "adp", "dayforce"])
def test_an_address_that_names_no_board_is_refused_with_an_example(name):
    with pytest.raises(FeedError, match="It should look like https://"):
        registry.named(name).first_request("https://careers.example.com/")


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
