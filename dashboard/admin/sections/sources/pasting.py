"""Many pasted addresses: the form, the report on each, and adding those that are ticked.

An address may hold a key, so the report waits in the session, and the page names its offers by number.
"""

import secrets
from collections import Counter
from dataclasses import astuple
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from dashboard.admin.shared.forms import code
from dashboard.admin.shared.pages import Page
from dashboard.admin.shared.reporting import report, tally
from importer.errors import Offer
from importer.feeds.adding.addresses import Line, listed_addresses
from importer.feeds.adding.offers import add_each
from importer.feeds.adding.survey import Finding, check, survey
from importer.feeds.models import Feed
from importer.http.limits import Limits
from importer.http.secrets import redact_url

TITLE = "Add many feeds"
# Each ticked offer is a field of the next request, and Django takes 1,000 of those.
MOST_ADDRESSES = 500
SECONDS = 40
SESSION_KEY = "pasted_addresses"
MOST_OPEN_REPORTS = 3
# The badge of each verdict: its words and its tone.
BADGES = {
    "feed": ("Feed", "good"),
    "board": ("Board", "good"),
    "job": ("One job", "busy"),
    "page": ("Web page", "busy"),
    "unchecked": ("Not checked", "warn"),
    "unmapped": ("Needs a mapping", "warn"),
    "failed": ("Failed", "bad"),
    "mistake": ("No address", "bad"),
    "known": ("Already added", "idle"),
    "repeated": ("Repeated", "idle"),
}


class AddressesForm(forms.Form):
    addresses = forms.CharField(
        strip=False,
        widget=code("https://jobs.lever.co/acme\nhttps://example.com/careers", 14),
        help_text=f"One a line, up to {MOST_ADDRESSES}.",
    )

    def clean_addresses(self) -> list[Line]:
        lines = list(listed_addresses(self.cleaned_data["addresses"]))
        if not lines:
            raise forms.ValidationError("Paste at least one address.")
        if len(lines) > MOST_ADDRESSES:
            raise forms.ValidationError(
                f"These are {len(lines):,} addresses, and the limit is {MOST_ADDRESSES}. Paste them in parts, "
                "or use `jobmill feeds apply`."
            )
        return lines


def paste_view(page: Page, request: HttpRequest) -> HttpResponse:
    if "report" in request.POST:
        return _go_on(page, request, request.POST["report"])
    form = AddressesForm(request.POST or None)
    if form.is_valid():
        findings = survey(form.cleaned_data["addresses"], Limits.from_settings(), SECONDS)
        return _show(page, request, secrets.token_hex(), findings, _first_offers(findings))
    form.data = {}  # It may hold keys.
    intro = (
        "Paste feeds, boards, careers pages or single jobs. You see what each leads to before any is added."
    )
    return page.render_form(request, TITLE, form, intro, "Check")


def _go_on(page: Page, request: HttpRequest, report_id: str) -> HttpResponse:
    if not (kept := request.session.get(SESSION_KEY, {}).get(report_id)):
        messages.warning(request, "That report is no longer kept. Paste the addresses again.")
        return redirect(request.path)
    findings = [
        Finding(Line(*line), verdict, reason, [Offer(*each) for each in offers])
        for line, verdict, reason, offers in kept
    ]
    ticked = set(request.POST.getlist("take"))
    if "more" in request.POST:
        settled = _first_offers(findings)
        check(findings, Limits.from_settings(), SECONDS)
        return _show(page, request, report_id, findings, ticked | (_first_offers(findings) - settled))
    taken = [
        (finding, offer)
        for row, finding in enumerate(findings)
        for position, offer in enumerate(finding.offers)
        if f"{row}.{position}" in ticked
    ]
    if not taken:
        messages.warning(request, "Tick at least one feed.")
        return _show(page, request, report_id, findings, ticked)
    outcomes = list(add_each((offer.address for _, offer in taken), paused="paused" in request.POST))
    problems = [
        f"Line {finding.line.number}: {outcome.refusal}"
        for (finding, _), outcome in zip(taken, outcomes, strict=True)
        if outcome.refusal
    ]
    names = [outcome.name for outcome in outcomes if outcome.name]
    report(request, Feed, None, ", ".join(names), tally("Added", len(names), "feed", "", problems))
    _keep(request, report_id, [])
    return redirect(page.url())


def _first_offers(findings: list[Finding]) -> set[str]:
    return {f"{row}.0" for row, finding in enumerate(findings) if finding.offers and finding.is_usable}


def _keep(request: HttpRequest, report_id: str, findings: list[Finding]) -> None:
    others = [each for each in request.session.get(SESSION_KEY, {}).items() if each[0] != report_id]
    own = [(report_id, list(map(astuple, findings)))] if findings else []
    request.session[SESSION_KEY] = dict([*others, *own][-MOST_OPEN_REPORTS:])


def _show(
    page: Page, request: HttpRequest, report_id: str, findings: list[Finding], ticked: set[str]
) -> HttpResponse:
    _keep(request, report_id, findings)
    counts = Counter(finding.verdict for finding in findings)
    return page.render(
        request,
        "dashboard/sources/pasted.html",
        TITLE,
        report_id=report_id,
        rows=[_row(row, finding, ticked) for row, finding in enumerate(findings)],
        counts=[(*BADGES[verdict], count) for verdict, count in counts.items()],
        unchecked=counts["unchecked"],
        has_offers=any(finding.offers for finding in findings),
    )


def _row(row: int, finding: Finding, ticked: set[str]) -> dict[str, Any]:
    offers = {f"{row}.{position}": offer for position, offer in enumerate(finding.offers)}
    return {
        "finding": finding,
        "address": redact_url(finding.line.address),
        "badge": BADGES[finding.verdict],
        "offers": [(key, each.what, redact_url(each.address), key in ticked) for key, each in offers.items()],
    }
