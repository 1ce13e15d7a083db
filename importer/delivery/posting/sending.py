"""One delivery's way: through the gate, to the API, into the record and, for a file, out of its folder."""

import logging
import time
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings

from importer.delivery import outbox
from importer.delivery.errors import Refused
from importer.delivery.folder import filing, intake, placing
from importer.delivery.folder.backlog import Backlog
from importer.delivery.models import DEFAULT, DEFAULT_TARGET, Delivery, Gate, Status, Target
from importer.delivery.pace import alarm, gate, threads
from importer.delivery.pace.gate import Ticket
from importer.delivery.posting import breaker, client, headers
from importer.delivery.posting.answers import Answer, Verdict
from scheduler.errors import Defer
from scheduler.running import current_run

logger = logging.getLogger(__name__)

# An answer may change every field but the payload, which can be megabytes long.
ANSWER_FIELDS = {field.name for field in Delivery._meta.fields} - {"id", "payload"}
LOOK_AGAIN = timedelta(seconds=1)


@dataclass(frozen=True)
class Outcome:
    filename: str
    status: str
    message: str


def send_next(target: str = DEFAULT) -> Outcome | None:
    """Deal with whatever's turn it is, if the gate lets it pass, and set the alarm for the next."""
    with gate.locked(target) as state:
        waiting, now = outbox.load(state.target), gate.clock()
        due = alarm.next_due(state, waiting, now)
        if due is None or due - now > alarm.LONGEST_NAP:
            alarm.set_for(due, now, target)
            return None
        probing = bool(state.blockage)
        urgent_at = waiting.urgent_at(now, probing=probing)
        # If only its urgency opened the gate, nothing else may pass in its place.
        urgent_only = bool(urgent_at) and gate.next_slot(state, state.target.pace, now, now)[0] > due
        delivery = waiting.next_delivery(
            due, probing=probing, after_failure=state.last_request_failed, urgent_only=urgent_only
        )
        if delivery is None:  # What seemed to be ready has gone or changed.
            alarm.set_for(now + LOOK_AGAIN, now, target)
            return None
        ticket = _claim(state, delivery, due)
        if ticket:
            waiting.take(delivery.filename)
            alarm.plan(state, waiting)  # A slow answer must not hold up the next request.
    return finish(delivery, ticket, state.target)


def send_now(path: Path, *, force: bool, patient: bool, target: str = DEFAULT) -> Outcome:
    """Send a file out of turn. Raises Refused, or Defer if it is too soon and the caller is not `patient`."""
    with gate.locked(target) as state:
        now, pending = gate.clock(), placing.folders_of(state.target).pending
        due = gate.due_out_of_turn(state, now)
        if not (force or gate.has_quota(state, due)):
            raise Refused("The day's quota is used up. Force it to send the file all the same.")
        if not patient and due - now > alarm.LONGEST_NAP:
            raise Defer((due - now).total_seconds(), "Keeping to the limit for a minute")
        name = placing.bring_in(path, state.target)
        if name in Backlog.load(state.target).in_flight:
            raise Refused(f"{name} is being sent at this moment.")
        delivery = intake.admit(name, now, force=force, at_once=path.parent != pending, target=state.target)
        if delivery is None:
            raise Refused(f"{name} seems to be still being copied.")
        ticket = _claim(state, delivery, due)
    return finish(delivery, ticket, state.target)


def finish(delivery: Delivery, ticket: Ticket | None = None, target: Target = DEFAULT_TARGET) -> Outcome:
    """Make the request, if one was counted, and put the file away if that settles it."""
    message = delivery.error_message or "Already delivered, so not sent again."
    if ticket:
        gate.wait_until(ticket.sent_at)
        started = time.monotonic()
        answer = client.post(delivery, ticket.sent_at, target)
        seconds = time.monotonic() - started
        with gate.locked(target.name) as state:
            state.is_slow = seconds >= threads.SLOW_SECONDS
            _record(state, delivery, ticket, answer)
        message = delivery.error_message or answer.message
    level = logging.INFO if delivery.status == Status.PROCESSED else logging.WARNING
    logger.log(level, "%s%s: %s", "" if target.is_default else f"{target}: ", delivery, message)
    with gate.locked(target.name) as state:
        if delivery.status != Status.PROCESSING and not delivery.event:
            filing.put_away(state, delivery)
        alarm.plan(state)
    return Outcome(str(delivery), str(delivery.status), message)


def _claim(state: Gate, delivery: Delivery, due: datetime) -> Ticket | None:
    if delivery.status != Status.PROCESSING:
        return None
    run = current_run()
    if run is None:
        raise RuntimeError(
            "Only a task can send a file, since its lease is the claim. Use the actor's send()."
        )
    if delivery.token:
        delivery.maybe_delivered, delivery.response_status, delivery.response_body = True, None, ""
        delivery.add_to_history("The worker stopped before it had an answer.", delivery.retry_at or due)
    # If this task dies its token goes with it, and the record is due again at once.
    delivery.token, delivery.retry_at = run.claim.token, due
    delivery.key = headers.key_for(delivery, state.target)
    delivery.attempts += 1
    delivery.save()
    return gate.count_request(state, due)


def _record(state: Gate, delivery: Delivery, ticket: Ticket, answer: Answer) -> None:
    now = gate.clock()
    delivery.strikes += breaker.note(state, delivery, answer, now)
    delivery.token = None
    if answer.verdict is Verdict.UNREACHABLE:
        gate.refund(state, ticket)
        delivery.attempts -= 1
    else:
        delivery.response_status, delivery.response_body = answer.status, answer.body
        delivery.answered_at = now
        delivery.maybe_delivered |= answer.leaves_doubt
        delivery.add_to_history(answer.message, now, answer.status, answer.body)
    if answer.is_final:
        gate.advance_ramp(ticket)

    if answer.verdict is Verdict.DELIVERED:
        delivery.succeed(now)
    elif answer.verdict is Verdict.REJECTED:
        delivery.strikes = 0  # This tells a rejection from giving up, which is worth another try later.
        delivery.fail(answer.message, now)
    elif delivery.strikes >= settings.MAX_RETRIES and not state.blockage:
        delivery.fail(f"{answer.message} Gave up after attempt {delivery.attempts}.", now)
    else:
        delay = 0 if state.blockage else settings.RETRY_DELAY_SECONDS  # The probes have their own backoff.
        delivery.retry_at = now + timedelta(
            seconds=delay if answer.retry_after is None else answer.retry_after
        )
        delivery.error_message = f"{answer.message} The {state.target.unit} stays pending."
    if delivery.event and delivery.status != Status.PROCESSING:
        delivery.stored_as = ""  # An event has no file to move.
    delivery.save(update_fields=ANSWER_FIELDS)
