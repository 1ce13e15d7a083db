"""One file's way: through the gate, to the API, into the record and out of the pending folder."""

import logging
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings

from importer.delivery import control
from importer.delivery.control import Refused
from importer.delivery.folder import filing, intake
from importer.delivery.folder.backlog import Backlog
from importer.delivery.models import Delivery, Gate, Status
from importer.delivery.pace import alarm, breaker, gate
from importer.delivery.pace.gate import Ticket
from importer.delivery.posting import client
from importer.delivery.posting.answers import Answer, Verdict
from scheduler.errors import Defer
from scheduler.running import current_run

logger = logging.getLogger(__name__)

# All but the payload, which may be megabytes long.
ANSWER_FIELDS = {field.name for field in Delivery._meta.fields} - {"id", "payload"}


@dataclass(frozen=True)
class Outcome:
    filename: str
    status: str
    message: str


def send_next() -> Outcome | None:
    """Deal with the file whose turn it is, if the gate lets one pass, and set the alarm for the next."""
    with gate.locked() as state:
        backlog, now = Backlog.load(), gate.clock()
        due = alarm.next_due(state, backlog, now)
        if due is None or due - now > alarm.LONGEST_NAP:
            alarm.set_for(due, now)
            return None
        names = backlog.in_turn(due, probing=bool(state.blockage), stumbled=state.stumbled)
        delivery = next(filter(None, (intake.admit(name, now) for name in names)), None)
        if delivery is None:
            return None
        ticket = _claim(state, delivery, due)
        if ticket:
            backlog.take(delivery.filename)
            alarm.plan(state, backlog)  # A slow answer must not hold up the next request.
    return finish(delivery, ticket)


def send_now(path: Path, *, force: bool, patient: bool) -> Outcome:
    """Send a file out of turn. Raises Refused, or Defer if it is too soon and the caller is not `patient`."""
    with gate.locked() as state:
        now = gate.clock()
        due = gate.due_out_of_turn(state, now)
        if not (force or gate.has_quota(state, due)):
            raise Refused("The day's quota is used up. Force it to send the file all the same.")
        if not patient and due - now > alarm.LONGEST_NAP:
            raise Defer((due - now).total_seconds(), "Keeping to DELIVERY_MAX_PER_MINUTE")
        name = control.bring_in(path)
        if name in Backlog.load().in_flight:
            raise Refused(f"{name} is being sent at this moment.")
        delivery = intake.admit(name, now, force=force, at_once=path.parent != settings.PENDING_DIR)
        if delivery is None:
            raise Refused(f"{name} seems to be still being copied.")
        ticket = _claim(state, delivery, due)
    return finish(delivery, ticket)


def finish(delivery: Delivery, ticket: Ticket | None = None) -> Outcome:
    """Make the request, if one was counted, and put the file away if that settles it."""
    message = delivery.error_message or "Already delivered, so not sent again."
    if ticket:
        gate.wait_until(ticket.sent_at)
        answer = client.post(delivery, ticket.sent_at)
        with gate.locked() as state:
            _record(state, delivery, ticket, answer)
        message = delivery.error_message or answer.message
    level = logging.INFO if delivery.status == Status.PROCESSED else logging.WARNING
    logger.log(level, "%s: %s", delivery.filename, message)
    with gate.locked() as state:
        if delivery.status != Status.PROCESSING:
            filing.put_away(state, delivery)
        alarm.plan(state)
    return Outcome(delivery.filename, str(delivery.status), message)


def _claim(state: Gate, delivery: Delivery, due: datetime) -> Ticket | None:
    if delivery.status != Status.PROCESSING:
        return None
    run = current_run()
    if run is None:
        raise RuntimeError(
            "Only a task can send a file, since its lease is the claim. Use the actor's send()."
        )
    # The file is due again as soon as this token is no longer good.
    delivery.token, delivery.retry_at = run.claim.token, due
    delivery.attempts += 1
    delivery.save()
    return gate.count_request(state, due)


def _record(state: Gate, delivery: Delivery, ticket: Ticket, answer: Answer) -> None:
    now = gate.clock()
    is_strike = breaker.note(state, delivery, answer, now)
    delivery.strikes += is_strike
    delivery.token = None
    if answer.verdict is Verdict.UNREACHABLE:
        gate.refund(state, ticket)
        delivery.attempts -= 1
    else:
        delivery.response_status, delivery.response_body = answer.status, answer.body
    if answer.is_final:
        gate.advance_ramp(ticket)

    if answer.verdict is Verdict.DELIVERED:
        delivery.succeed(now)
    elif answer.verdict is Verdict.REJECTED:
        delivery.fail(answer.message, now)
    elif delivery.strikes >= settings.MAX_RETRIES and not state.blockage:
        delivery.fail(f"{answer.message} Gave up after attempt {delivery.attempts}.", now)
    else:
        delay = settings.RETRY_DELAY_SECONDS if is_strike else 0
        delivery.retry_at = now + timedelta(
            seconds=delay if answer.retry_after is None else answer.retry_after
        )
        delivery.error_message = f"{answer.message} The file stays pending."
    delivery.save(update_fields=ANSWER_FIELDS)
