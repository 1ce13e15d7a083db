"""What an address alone says of a feed: where its list is, and how often it may be read."""

from datetime import timedelta

from importer.reading.platforms.addresses import is_on


def resolve_board(url: str) -> str:
    """The address to store for the public board at this address. Any other address is returned as it is."""
    # Imported here because the feeds' models import this module, and most commands need no platform.
    from importer.reading.platforms.registry import for_address

    platform = for_address(url)
    return (platform and platform.match(url)) or url


def default_interval(url: str) -> timedelta:
    """The publisher's stated polling limit, or one hour."""
    from importer.reading.platforms.registry import platforms

    intervals = (platform.interval for platform in platforms() if is_on(url, *platform.domains))
    return next(intervals, timedelta(hours=1))
