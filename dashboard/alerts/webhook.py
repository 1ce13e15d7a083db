"""One message to the webhook, in the shape of Slack's incoming webhooks."""

import html
import math
from contextlib import closing

import requests
from django.conf import settings
from django.utils.text import Truncator
from urllib3.exceptions import HTTPError

from importer.errors import FeedError
from importer.http.limits import Limits
from importer.http.responses import explain
from importer.http.transport import Transport
from scheduler.process.logs import printable

LONGEST_LINE = 500
# The address comes from the settings, so it may be private.
LIMITS = Limits(allow_private=True, connect_seconds=10, read_seconds=10, response_seconds=10)


class NotPosted(Exception):
    """The message never quotes the address, which is a secret."""


def post(lines: list[str]) -> None:
    # A line can quote a feed's own words. Slack reads <, > and & as markup, such as <!channel>.
    plain = (html.escape(Truncator(printable(line)).chars(LONGEST_LINE), quote=False) for line in lines)
    message = {"text": "\n".join(plain), "mrkdwn": False, "unfurl_links": False}
    request = requests.Request("POST", settings.ALERT_WEBHOOK_URL, {"User-Agent": "Jobmill"}, json=message)
    try:
        with Transport(LIMITS, math.inf) as transport, closing(transport.send(request.prepare())) as response:
            status = response.status_code
    except (FeedError, HTTPError, OSError, ValueError) as error:
        reason = "Its address is not valid." if isinstance(error, ValueError) else explain(error, LIMITS)
        raise NotPosted(f"The webhook cannot be reached. {reason}") from None
    if not 200 <= status < 300:
        raise NotPosted(f"The webhook answered HTTP {status}.")
