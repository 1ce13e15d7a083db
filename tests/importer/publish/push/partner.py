"""A partner that checks each event with the Standard Webhooks library, and applies each webhook-id once."""

import json
from base64 import b64encode

from standardwebhooks import Webhook

from scheduler.process.console import json_value
from tests.feedserver import Reply

SECRET = "whsec_" + b64encode(b"a secret that only tests use").decode()


class Partner:
    def __init__(self, server, path="/events"):
        self.url = server.serve(path, self._answer)
        self.held = {}
        self.applied = {}  # Each event by its webhook-id, in the order of arrival.
        self.ids = []  # Those of all requests.
        # A function of the event that gives a reply, and whether the event is applied all the same.
        self.fault = lambda event: None

    def fail_with(self, reply, *, applying=False):
        self.fault = lambda event: reply and (reply, applying)

    def _answer(self, request):
        event = Webhook(SECRET).verify(request.body, dict(request.headers))
        self.ids.append(webhook_id := request.headers["webhook-id"])
        reply, is_applied = self.fault(event) or (Reply(status=204), True)
        if is_applied and webhook_id not in self.applied:
            self.applied[webhook_id] = event
            if event.get("type") == "listing.closed":
                self.held.pop(event["data"]["_id"], None)
            elif "data" in event:
                self.held[event["data"]["_id"]] = event["data"]
        return reply

    def heard(self):
        """What was applied since the last call, as "created Cook" or "closed ID"."""
        events, self._heard = list(self.applied.values())[getattr(self, "_heard", 0) :], len(self.applied)
        return [
            f"{event['type'].removeprefix('listing.')} {event['data'].get('title', event['data']['_id'])}"
            for event in events
        ]


def holdings(channel):
    """What a partner should hold."""
    views = {listing.pk: channel.view(listing) for listing in channel.listings()}
    return json.loads(json.dumps(views, default=json_value))
