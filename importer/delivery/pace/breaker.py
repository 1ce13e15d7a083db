"""Tells the API's faults from a file's, so that an outage fails no file and a bad file blocks no other."""

from datetime import datetime, timedelta

from importer.delivery.models import Delivery, Gate
from importer.delivery.posting.answers import Answer, Verdict

STREAK = 5
PROBE_SECONDS = (2, 3, 5, 8, 12, 20, 30, 60, 120, 300)


def note(state: Gate, delivery: Delivery, answer: Answer, now: datetime) -> bool:
    """Update the gate, and say whether the answer is a strike against the file.

    The delivery still holds its previous answer.
    """
    others_got_through = bool(state.answered_at and state.answered_at > delivery.started_at)
    is_strike, blockage = False, ""
    if answer.is_final:
        state.answered_at, state.streak = now, []
    elif answer.verdict is Verdict.TROUBLE:
        is_strike = len(state.streak) < STREAK
        # A file that fails both before and after the success of another says nothing about the API.
        if (
            is_strike
            and delivery.filename not in state.streak
            and not (delivery.strikes and others_got_through)
        ):
            state.streak = [*state.streak, delivery.filename]
        if len(state.streak) >= STREAK:
            blockage = f"Five files in a row did not get through. {answer.message}"
    else:
        # A firewall may forbid one file's content, and let the files before and after it pass.
        is_repeat = answer.status is not None and answer.status == delivery.response_status
        is_strike = is_repeat and others_got_through and not (state.stumbled or state.blockage)
        blockage = "" if is_strike else answer.message

    state.stumbled = not answer.is_final and answer.verdict is not Verdict.UNREACHABLE
    state.needs_person = bool(blockage) and answer.verdict is Verdict.MISCONFIGURED
    _block(state, blockage, now)
    if answer.retry_after and (answer.status in (429, 503) or blockage):
        state.quiet_until = max(state.quiet_until or now, now + timedelta(seconds=answer.retry_after))
    return is_strike


def _block(state: Gate, blockage: str, now: datetime) -> None:
    state.blockage = blockage
    if not blockage:
        state.probe_at, state.probes = None, 0
    elif not state.probe_at or state.probe_at <= now:  # Else this request left before the blockage began.
        state.probe_at = now + timedelta(seconds=PROBE_SECONDS[min(state.probes, len(PROBE_SECONDS) - 1)])
        state.probes += 1
