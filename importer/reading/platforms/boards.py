"""What is known of public boards: where their feeds are, and how often they may be fetched."""

import re
from datetime import timedelta

_NAME = r"(?P<name>[\w.%-]+)"
_SUBDOMAIN = r"(?!(?:www|app|api|apply|jobs|support|help)\.)(?P<name>[\w-]+)"
_LANGUAGE = r"(?:/[a-z]{2}(?:-[a-z]{2})?)?"
_GREENHOUSE = "https://boards-api.greenhouse.io/v1/boards/{name}/jobs?content=true&pay_transparency=true"
_WORKABLE = "https://apply.workable.com/api/v1/widget/accounts/{name}?details=true"

# Only a board's front page matches. The page of one listing is read as that one listing.
_FEEDS = {
    rf"(?:job-)?boards(?:\.eu)?\.greenhouse\.io/embed/job_board(?:/js)?\?(?:.*&)?for={_NAME}(?:&.*)?": (
        _GREENHOUSE
    ),
    rf"(?:job-)?boards(?:\.eu)?\.greenhouse\.io/{_NAME}(?:/jobs)?": _GREENHOUSE,
    # Without "content=true", Greenhouse leaves out the descriptions.
    rf"(?:boards-)?api\.greenhouse\.io/v1/boards/{_NAME}/jobs/?$": _GREENHOUSE,
    rf"jobs\.(?P<region>(?:eu\.)?)lever\.co/{_NAME}": "https://api.{region}lever.co/v0/postings/{name}?mode=json",
    rf"jobs\.ashbyhq\.com/{_NAME}": "https://api.ashbyhq.com/posting-api/job-board/{name}?includeCompensation=true",
    rf"apply\.workable\.com/{_NAME}": _WORKABLE,
    rf"{_SUBDOMAIN}\.workable\.com": _WORKABLE,
    rf"{_SUBDOMAIN}\.recruitee\.com(?:/l/\w+)?": "https://{name}.recruitee.com/api/offers/",
    rf"(?:careers|jobs)\.smartrecruiters\.com/{_NAME}": (
        "https://api.smartrecruiters.com/v1/companies/{name}/postings?limit=100"
    ),
    # Personio sends only the descriptions that are written in the language asked for.
    rf"{_SUBDOMAIN}\.jobs\.personio\.(?P<domain>de|com)/?\?(?:.*&)?(?P<language>language=\w+)(?:&.*)?": (
        "https://{name}.jobs.personio.{domain}/xml?{language}"
    ),
    rf"{_SUBDOMAIN}\.jobs\.personio\.(?P<domain>de|com)": "https://{name}.jobs.personio.{domain}/xml",
    rf"{_SUBDOMAIN}(?P<region>(?:\.na)?)\.teamtailor\.com{_LANGUAGE}(?:/jobs)?": (
        "https://{name}{region}.teamtailor.com/jobs.rss"
    ),
}

_INTERVALS = {
    r"remotive\.(?:com|io)": timedelta(hours=6),
    r"himalayas\.app": timedelta(days=1),
}


def resolve_board(url: str) -> str:
    """The feed of the public board at this address. Any other address is returned as it is."""
    for board, feed in _FEEDS.items():
        if found := re.fullmatch(rf"(?:https?://)?{board}/?(?:[?#].*)?", url.strip(), re.IGNORECASE):
            return feed.format_map(found.groupdict())
    return url


def default_interval(url: str) -> timedelta:
    """The publisher's stated polling limit, or one hour."""
    for host, interval in _INTERVALS.items():
        if re.match(rf"https?://(?:[\w-]+\.)*{host}(?:[/?:]|$)", url, re.IGNORECASE):
            return interval
    return timedelta(hours=1)
