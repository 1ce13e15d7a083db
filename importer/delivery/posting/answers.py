"""What the API's answer means for a file. Pure decisions."""

import json
from dataclasses import dataclass
from enum import Enum, auto
from http.client import responses as status_phrases
from typing import Any

from scheduler.store.outcomes import escape_for_postgres

LONGEST_MESSAGE = 300
# Not "already exists" alone, which may be said of an e-mail address that another profile has.
_REPEAT = "website url already exists"
_WRONG_KEY = "Check the key in API_HEADERS."
_WRONG_ADDRESS = "Check API_BASE_URL and API_ENDPOINT."
_ADVICE = {
    **dict.fromkeys(range(300, 400), f"Redirects are not followed. {_WRONG_ADDRESS}"),
    **dict.fromkeys((401, 403), _WRONG_KEY),
    **dict.fromkeys((404, 405), _WRONG_ADDRESS),
    407: "Check the proxy's password.",
}


class Verdict(Enum):
    DELIVERED = auto()
    REJECTED = auto()
    TROUBLE = auto()  # It may pass, and may be the fault of this file or of the API.
    MISCONFIGURED = auto()
    UNREACHABLE = auto()  # The request certainly did not arrive.


@dataclass(frozen=True)
class Answer:
    verdict: Verdict
    message: str
    status: int | None = None
    body: str = ""
    retry_after: float | None = None

    @property
    def is_final(self) -> bool:
        return self.verdict in (Verdict.DELIVERED, Verdict.REJECTED)


def judge(status: int, body: str, retry_after: float | None = None) -> Answer:
    fields = _fields(body)
    reason = _reason(fields)
    said = f"The API answered HTTP {status} {status_phrases.get(status, '')}".strip()
    is_ok = 200 <= status < 300
    if is_ok and fields.get("success") is not False:
        return Answer(Verdict.DELIVERED, "Delivered.", status, body)
    if is_ok:
        said += ' with "success": false'
    said += f": {escape_for_postgres(reason, LONGEST_MESSAGE).rstrip('.')}." if reason else "."
    if status in _ADVICE:
        return Answer(Verdict.MISCONFIGURED, f"{said} {_ADVICE[status]}", status, body)
    if status in (408, 429) or not 200 <= status < 500:
        return Answer(Verdict.TROUBLE, said, status, body, retry_after)
    if status == 409 or _REPEAT in reason.lower():
        return Answer(Verdict.DELIVERED, "Already delivered, says the API.", status, body)
    return Answer(Verdict.REJECTED, said, status, body)


def _fields(body: str) -> dict[str, Any]:
    try:
        data = json.loads(body)
    except (RecursionError, ValueError):
        return {}
    return data if isinstance(data, dict) else {}


def _reason(fields: dict[str, Any]) -> str:
    error = fields.get("error")
    places = (error.get("message") if isinstance(error, dict) else None, fields.get("message"), error)
    return next((text for text in places if text and isinstance(text, str)), "")
