"""What the API's answer means for a file or an event. These are pure decisions."""

import json
import re
from dataclasses import dataclass
from enum import Enum, auto
from http.client import responses as status_phrases
from typing import Any

from importer.delivery.models import DEFAULT_TARGET, Target
from scheduler.store.outcomes import escape_for_postgres

LONGEST_MESSAGE = 300
# Whatever the status, these words say that the API has the file. "Already exists" alone does not, since it
# may be said of an e-mail address that another profile has.
_REPEAT = "website url already exists"
# With a 409 more wordings count, unless the answer also speaks of unfinished work or of another's record.
_EXISTS = re.compile(
    r"already (?:been )?(?:exist|created|delivered|received|processed|imported|submitted)|exists already"
    r"|\bduplicate\b|\b(?:resource|record|entity|object|item|document) exists\b"
)
_DOUBT = re.compile(
    r"progress|processing|being|outstanding|pending|concurren|in flight|\block|\bretry|try again|idempoten"
    r"|\be ?mail|user ?name|phone|slug|different|another|version|\bnot\b|n't"
)
_WRONG_KEY = (401, 403)
_WRONG_ADDRESS = (404, 405, 410)


class Verdict(Enum):
    DELIVERED = auto()
    REJECTED = auto()
    TRANSIENT = auto()  # The error may pass, and may be the fault of this file or of the API.
    MISCONFIGURED = auto()
    UNREACHABLE = auto()  # The request certainly did not arrive.
    TROUBLE = TRANSIENT  # The name that was released.


@dataclass(frozen=True)
class Answer:
    verdict: Verdict
    message: str
    status: int | None = None
    body: str = ""
    retry_after: float | None = None
    is_filtered: bool = False  # The address filter stopped the request.

    @property
    def is_final(self) -> bool:
        return self.verdict in (Verdict.DELIVERED, Verdict.REJECTED)

    @property
    def needs_person(self) -> bool:
        return self.verdict is Verdict.MISCONFIGURED or self.is_filtered

    @property
    def leaves_doubt(self) -> bool:
        """Whether the API may have acted on the request, although it did not say so."""
        return self.verdict is Verdict.TRANSIENT and self.status not in (429, 503)


def judge(
    status: int, body: str, retry_after: float | None = None, target: Target = DEFAULT_TARGET
) -> Answer:
    fields = _fields(body)
    reason = _reason(fields)
    said = f"The API answered HTTP {status} {status_phrases.get(status, '')}".strip()
    is_ok = 200 <= status < 300
    if is_ok and fields.get("success") is not False:
        return Answer(Verdict.DELIVERED, "Delivered.", status, body)
    if is_ok:
        said += ' with "success": false'
    said += f": {escape_for_postgres(reason, LONGEST_MESSAGE).rstrip('.')}." if reason else "."
    if advice := _advice(status, target):
        return Answer(Verdict.MISCONFIGURED, f"{said} {advice}", status, body)
    if status in (408, 429) or not 200 <= status < 500:
        return Answer(Verdict.TRANSIENT, said, status, body, retry_after)
    is_held = status == 409 and (target.takes_any_409_as_delivered or _says_it_exists(fields, body))
    if is_held or _REPEAT in reason.lower():
        return Answer(Verdict.DELIVERED, "Already delivered, says the API.", status, body)
    if status == 409:
        return Answer(Verdict.TRANSIENT, said, status, body, retry_after)
    return Answer(Verdict.REJECTED, said, status, body)


def _advice(status: int, target: Target) -> str:
    address = "API_BASE_URL and API_ENDPOINT" if target.is_default else "the target's address"
    if 300 <= status < 400:
        return f"Redirects are not followed. Check {address}."
    if status in _WRONG_ADDRESS:
        return f"Check {address}."
    if status in _WRONG_KEY:
        keys = "the target's headers and its signing secret" if target.channel else "the target's headers"
        return "Check the key in API_HEADERS." if target.is_default else f"Check {keys}."
    return "Check the proxy's password." if status == 407 else ""


def _says_it_exists(fields: dict[str, Any], body: str) -> bool:
    """Only the fields that explain an error are read, since others may repeat what was sent."""
    text = " ".join(_explanations(fields)) if fields else body
    # Codes such as ALREADY_EXISTS and AlreadyExists become words.
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", text[:2_000]).lower()
    return bool(_EXISTS.search(words) and not _DOUBT.search(words))


def _explanations(value: object, depth: int = 4) -> list[str]:
    if isinstance(value, dict):
        names = ("error", "errors", "message", "detail", "title", "code", "status", "reason", "field")
        value = [value.get(name) for name in names]
    if isinstance(value, list) and depth:
        return [text for part in value for text in _explanations(part, depth - 1)]
    return [value] if isinstance(value, str) else []


def _fields(body: str) -> dict[str, Any]:
    try:
        data = json.loads(body)
    except (RecursionError, ValueError):
        return {}
    return data if isinstance(data, dict) else {}


def _reason(fields: dict[str, Any]) -> str:
    error = fields.get("error")
    nested = error.get("message") if isinstance(error, dict) else None
    places = (nested, fields.get("message"), error, fields.get("detail"), fields.get("title"))
    return next((text for text in places if text and isinstance(text, str)), "")
