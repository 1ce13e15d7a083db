"""Tells the API's faults from a file's, so that an outage fails no file and a bad file blocks no other.

What is said of files here holds for events too. A strike is a failed attempt that counts against the file.
"""

from datetime import datetime, timedelta

from django.conf import settings

from importer.delivery.models import Delivery, Gate
from importer.delivery.posting.answers import Answer, Verdict

# This many different files with a transient error in a row make an outage at once.
STREAK = 5
PROBE_SECONDS = (2, 3, 5, 8, 12, 20, 30, 60, 120, 300)
# These statuses describe the API or the gateway before it, and not the request.
UNAVAILABLE = (429, 502, 503, 504)


def note(state: Gate, delivery: Delivery, answer: Answer, now: datetime) -> bool:
    """Update the gate, and say whether the answer is a strike. The delivery still holds its previous answer."""
    is_strike, blockage = False, ""
    if answer.is_final:
        state.answered_at, state.failing_names = now, []
    elif answer.verdict is Verdict.TRANSIENT:
        is_strike, blockage = _after_transient_error(state, delivery, answer)
    else:
        # A firewall may forbid one file's content, and let the files before and after it pass.
        is_repeat = answer.status is not None and answer.status == delivery.response_status
        is_healthy = not (state.last_request_failed or state.blockage)
        is_strike = is_repeat and is_healthy and _other_got_through(state, since=delivery.started_at)
        blockage = "" if is_strike else answer.message

    state.last_request_failed = not answer.is_final and answer.verdict is not Verdict.UNREACHABLE
    state.needs_person = bool(blockage) and answer.needs_person
    _block(state, blockage, now)
    if answer.retry_after and (answer.status in (429, 503) or blockage):
        state.quiet_until = max(state.quiet_until or now, now + timedelta(seconds=answer.retry_after))
    return is_strike


def _after_transient_error(state: Gate, delivery: Delivery, answer: Answer) -> tuple[bool, str]:
    """Whether it is a strike, and why delivery is blocked, if it is."""
    # A file that fails both before and after the success of another says nothing about the API.
    has_failed_before = bool(delivery.answered_at or delivery.strikes)
    is_suspect = has_failed_before and _other_got_through(state, since=delivery.started_at)
    if not is_suspect and delivery.filename not in state.failing_names:
        state.failing_names = [*state.failing_names, delivery.filename][:STREAK]
    if len(state.failing_names) >= STREAK:
        return False, f"Five {state.target.unit}s in a row did not get through. {answer.message}"

    outage = f"No {state.target.unit} gets through. {answer.message}"
    if state.blockage:
        return False, outage
    if answer.status in UNAVAILABLE and not _other_got_through(state, since=delivery.answered_at):
        return False, outage if delivery.attempts >= settings.MAX_RETRIES else ""
    # With few files there is never a streak of five, so a shorter one saves a file from its last strike.
    if delivery.strikes + 1 >= settings.MAX_RETRIES and len(state.failing_names) > 1:
        return False, outage
    return True, ""


def _other_got_through(state: Gate, since: datetime | None) -> bool:
    return bool(since and state.answered_at and state.answered_at > since)


def _block(state: Gate, blockage: str, now: datetime) -> None:
    state.blockage = blockage
    if not blockage:
        state.probe_at, state.probes = None, 0
    elif not state.probe_at or state.probe_at <= now:  # Else this request left before the blockage began.
        state.probe_at = now + timedelta(seconds=PROBE_SECONDS[min(state.probes, len(PROBE_SECONDS) - 1)])
        state.probes += 1
