"""`feeds find`: the addresses that it is given, and its report."""

import sys
from collections.abc import Iterator
from typing import Any

from django.core.management import CommandError

from importer.errors import Offer
from importer.feeds.adding.addresses import Line, listed_addresses, text_of
from importer.feeds.adding.offers import Outcome
from importer.feeds.adding.survey import Finding
from importer.http.secrets import find_keys, mask_secrets, redact_url


def given_lines(addresses: list[str]) -> list[Line]:
    try:
        text = text_of(sys.stdin.buffer) if addresses == ["-"] else "\n".join(addresses)
    except ValueError as error:
        raise CommandError(str(error)) from None
    if not (lines := list(listed_addresses(text))):
        raise CommandError("Give at least one address.")
    return lines


def as_json(finding: Finding, outcome: Outcome) -> dict[str, Any]:
    return {
        "line": finding.line.number,
        "address": redact_url(finding.line.address) or None,
        "verdict": finding.verdict,
        "reason": outcome.refusal or finding.reason or None,
        "offers": [each._asdict() for each in _shown_offers(finding)],
        "added": outcome.name or None,
    }


def as_text(finding: Finding, outcome: Outcome) -> Iterator[str]:
    subject = redact_url(finding.line.address) or f"line {finding.line.number}"
    if finding.verdict == "feed":
        yield f"{subject}: feed ({finding.offers[0].what})."
    else:
        yield f"{subject}: {finding.verdict}. {finding.reason}"
    if finding.verdict not in ("feed", "unchecked"):
        yield from (f"  {offer}" for offer in _shown_offers(finding))
    if outcome.name or outcome.refusal:
        yield f"  Added {outcome.name}." if outcome.name else f"  Not added: {outcome.refusal}"


def _shown_offers(finding: Finding) -> list[Offer]:
    """A token that a public page shows is no secret, and its board cannot be added without it."""
    given = finding.line.address
    return [
        Offer(redact_url(address) if given in address else mask_secrets(address, find_keys(given, {})), what)
        for address, what in finding.offers
    ]
