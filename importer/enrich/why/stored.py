"""Says why readers see a stored listing, or do not."""

from collections.abc import Iterator, Sequence

from django.utils import timezone

from importer.enrich.companies import directory
from importer.enrich.groups.decisions import group_of
from importer.enrich.models import Company, Rule
from importer.enrich.rule_effects import dropped_counts
from importer.enrich.why.finding import Finding, Reason, at
from importer.listings.models import Closing, Listing


def findings_of(listings: Sequence[Listing]) -> list[Finding]:
    return [
        Finding(each.title, each.company, each.source, each.link, reasons_for(each), each.pk)
        for each in listings
    ]


def reasons_for(listing: Listing) -> list[Reason]:
    """All that hold, since mending one of them would not bring the listing back."""
    reasons = []
    if listing.hidden:
        reasons.append(
            Reason("hidden", f"Hidden by {listing.hidden_by or 'an operator'}{at(listing.hidden_at)}.")
        )
    if listing.withheld:
        reasons += [*_blocks(listing), *_rules(listing)] or [
            Reason("dropped", "Dropped by a rule that no longer applies to it. A worker will bring it back.")
        ]
    if not listing.is_active:
        reasons += _closings(listing)
    if listing.duplicate_of and (group := group_of(listing)):
        leader, evidence = group[0].listing, "".join(each.reason for each in group if each.listing == listing)
        sentence = f'A duplicate of "{leader.title}" from {leader.source} ({leader.pk}). {evidence}'
        reasons.append(Reason("duplicate", sentence.strip(), leader.pk))
    return reasons or [Reason("listed", "It is here: readers see it as an active listing.")]


def _blocks(listing: Listing) -> Iterator[Reason]:
    if Company.objects.filter(key=listing.company_key, blocked_at__isnull=False).exists():
        company = directory.with_key(listing.company_key or "")
        who = f" by {company.blocked_by}" if company.blocked_by else ""
        yield Reason(
            "blocked", f"Its company, {company.name}, was blocked{who}{at(company.blocked_at)}.", company.key
        )


def _rules(listing: Listing) -> Iterator[Reason]:
    for rule, count in dropped_counts(
        list(Rule.objects.all()), Listing.objects.filter(pk=listing.pk)
    ).items():
        if count:
            effect = "drops" if rule.effect == Rule.Effect.DROP else "keeps only"
            yield Reason(
                "dropped", f'Dropped by the rule "{rule.name}", which {effect}: {rule.where}', rule.pk
            )


def _closings(listing: Listing) -> Iterator[Reason]:
    for copy in listing.copies.select_related("feed").defer("said", "description").order_by("pk"):
        if copy.closed_because:
            how = f"{at(copy.closed_at)}, because {Closing(copy.closed_because).label}."
        elif copy.expires_at and copy.expires_at <= timezone.now():
            how = f"{at(copy.expires_at)}, because {Closing.EXPIRED.label}."
        else:
            how = ", before the time and the reason of a closing were kept."
        yield Reason("closed", f"Closed in {copy.feed.name}{how}", copy.feed_id)
