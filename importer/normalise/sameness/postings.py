"""Finds a platform's posting id in a link, even in one that a board has wrapped in its own."""

import re
from functools import cache
from urllib.parse import unquote

from importer.normalise.prose import Cues

_UUID = r"([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})"
_PART = r"[^/?#&]+"
_TENANT = r"(?<![\w-])([\w-]{1,63})"
_LANGUAGE = r"(?:/[a-z]{2}(?:-[a-z]{2})?)?"

# A cue that is quick to look for, the platform, and a pattern whose groups make the id. Where ids are counted
# for each employer, the first group is the employer.
_HIRING_SYSTEMS = (
    ("gh_jid=", "greenhouse", r"gh_jid=(\d+)"),
    (
        "greenhouse.io",
        "greenhouse",
        rf"greenhouse\.io/(?:{_PART}/jobs/|embed/job_app\?(?:[^#]*&)?token=)(\d+)",
    ),
    ("lever.co", "lever", rf"lever\.co/{_PART}/{_UUID}"),
    ("ashby", "ashby", rf"(?:ashbyhq\.com/{_PART}/|ashby_jid=){_UUID}"),
    ("workable.com", "workable", rf"workable\.com/(?:{_PART}/)?j/([\da-z]{{6,}})"),
    ("smartrecruiters.com", "smartrecruiters", rf"smartrecruiters\.com/{_PART}/(\d{{6,}})"),
    (
        "myworkdayjobs.com",
        "workday",
        rf"{_TENANT}\.wd\d+\.myworkdayjobs\.com/(?:{_PART}/){{2,5}}[^/?#_]*_([\w-]+)",
    ),
    ("myworkdaysite.com", "workday", rf"/recruiting/([\w-]+)/(?:{_PART}/){{2,4}}[^/?#_]*_([\w-]+)"),
    ("personio.", "personio", r"\.jobs\.personio\.(?:de|com)/job/(\d+)"),
    ("teamtailor.com", "teamtailor", rf"teamtailor\.com{_LANGUAGE}/jobs/(\d+)"),
    ("recruitee.com", "recruitee", rf"{_TENANT}\.recruitee\.com(?:/l/\w+)?/o/([\w-]+)"),
    ("icims.com", "icims", rf"{_TENANT}\.icims\.com/jobs/(\d+)"),
    ("bamboohr.", "bamboohr", rf"{_TENANT}\.bamboohr\.[a-z.]+/(?:careers/|jobs/view\.php\?id=)(\d+)"),
    ("breezy.hr", "breezy", r"breezy\.hr/p/([\da-f]{12,})"),
    ("applytojob.com", "jazzhr", r"applytojob\.com/apply/(?:jobs/details/)?(\w{10})\b"),
    ("jobvite.com", "jobvite", rf"jobvite\.com/(?:careers/)?({_PART})/job/(\w+)"),
    ("rippling.com", "rippling", rf"ats\.rippling\.com/(?:{_PART}/){{1,3}}jobs/{_UUID}"),
    ("pinpointhq.com", "pinpoint", rf"pinpointhq\.com{_LANGUAGE}/postings/{_UUID}"),
    ("oraclecloud.com", "oracle", rf"{_TENANT}\.fa\.[\w.]*oraclecloud\.com/(?:{_PART}/){{3,7}}job/(\d+)"),
    ("taleo.net", "taleo", rf"{_TENANT}\.taleo\.net/careersection/[^#]*[?&]job=(\w+)"),
    ("opportunityid=", "ukg", rf"/opportunity\w*\?opportunityid={_UUID}"),
    ("eightfold.ai", "eightfold", r"eightfold\.ai/careers(?:/job/|\?(?:[^#]*&)?pid=)(\d+)"),
    ("jobs.gem.com", "gem", rf"jobs\.gem\.com/({_PART})/([\w-]{{6,}})"),
    ("comeet.co", "comeet", rf"comeet\.com?/jobs/{_PART}/(\w+\.\w+)/{_PART}/(\w+\.\w+)"),
    ("dayforcehcm.com", "dayforce", rf"dayforcehcm\.com/[a-z]{{2}}-[a-z]{{2}}/({_PART})/{_PART}/jobs/(\d+)"),
)
_BOARDS = (
    ("linkedin.com", "linkedin", r"linkedin\.com/jobs/view/(?:[^/?#]*-)?(\d{6,})"),
    ("indeed.", "indeed", r"\bindeed\.[a-z.]+/[^#]*[?&]v?jk=([\da-f]{16})"),
)
BOARDS = frozenset(platform for _, platform, _ in _BOARDS)
_PLATFORMS = (*_HIRING_SYSTEMS, *_BOARDS)
_CUES = Cues(*(cue for cue, _, _ in _PLATFORMS))
_compiled = cache(re.compile)


def posting_of(*links: str | None) -> str | None:
    """Such as "greenhouse:4012345". A hiring system's id comes before a board's."""
    text = unquote(" #".join(filter(None, links))).lower()
    if not _CUES.positions(text.encode(errors="replace")):
        return None
    for cue, platform, pattern in _PLATFORMS:
        if cue in text and (found := _compiled(pattern).search(text)):
            posting = f"{platform}:{'/'.join(found.groups())}"
            # Decoding may have made characters that cannot be stored.
            return posting if posting.isprintable() and len(posting) <= 200 else None
    return None


def platform_of(posting: str) -> str:
    return posting.partition(":")[0]
