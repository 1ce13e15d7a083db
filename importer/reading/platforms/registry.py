"""Finds a platform by its name or by an address. Its module is loaded when it is first needed."""

from functools import cache
from importlib import import_module

from importer.errors import FeedError
from importer.reading.platforms.declaration import Platform

# Documents are recognised in this order. Greenhouse follows the others whose list is called "jobs",
# because it takes any such list that is empty.
_PACKAGES = {
    "services": "jobicy remoteok remotive himalayas "
    "adzuna arbeitnow bundesagentur jobtech jooble reed themuse usajobs",
    "employers": "ashby workable greenhouse lever recruitee smartrecruiters personio teamtailor comeet gem pinpoint",
    "suites": "workday oracle successfactors taleo icims icims-jibe ukg adp paylocity dayforce eightfold phenom",
    "hosted": "bamboohr breezy homerun jazzhr jobvite join rippling softgarden zoho",
    "sites": "appcast sitemap",
}
_MODULES = {name: package for package, names in _PACKAGES.items() for name in names.split()}
NAMES = tuple(sorted(_MODULES))


def named(name: str) -> Platform:
    key = name.strip().lower()
    if key not in _MODULES:
        raise FeedError(f'There is no platform "{name:.40}". The platforms are: {", ".join(NAMES)}.')
    platform: Platform = import_module(f"{__package__}.{_MODULES[key]}.{key.replace('-', '_')}").PLATFORM
    return platform


@cache
def platforms() -> tuple[Platform, ...]:
    return tuple(map(named, _MODULES))


def for_address(address: str) -> Platform | None:
    """The platform that has a board at this address."""
    return next((platform for platform in platforms() if platform.match(address)), None)


def board_of(address: str) -> str | None:
    """The address to store for the board that the job at this address is on."""
    return next(filter(None, (platform.board_of(address) for platform in platforms())), None)
