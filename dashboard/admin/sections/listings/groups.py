"""Splitting and joining the listings of a group."""

from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from dashboard.admin.sections.listings.actions import CHANGE
from dashboard.admin.shared.actions import action
from dashboard.admin.shared.forms import line
from dashboard.admin.shared.reporting import Result, tally
from importer.enrich.groups import decisions
from importer.enrich.why.question import one_listing
from importer.listings.models import Listing

_IN_A_GROUP = Q(duplicate_of__isnull=False) | ~Q(also_at=[])


@action(Listing, "Split", "call_split", CHANGE, applies_to=_IN_A_GROUP, needs_request=True)
def split_listings(listings: QuerySet[Listing], request: HttpRequest) -> Result:
    ids = listings.filter(_IN_A_GROUP).values_list("pk", flat=True)
    count = sum(bool(decisions.split(pk, by=request.user.get_username())) for pk in ids)
    return tally("Split off", count, "listing", "Nothing changed: it is in no group.")


@action(Listing, "Join", "call_merge", CHANGE, offered_for=lambda listing: False, needs_request=True)
def join_listings(listings: QuerySet[Listing], request: HttpRequest) -> Result:
    ids = list(listings.values_list("pk", flat=True)[: decisions.MOST_JOINED + 1])
    decisions.join(ids, by=request.user.get_username())
    return Result(f"Joined {len(ids)} listings.")


@action(Listing, "Reset", "undo", CHANGE)
def reset_listings(listings: QuerySet[Listing]) -> Result:
    count = sum(bool(decisions.reset(pk)) for pk in listings.values_list("pk", flat=True))
    return tally("Forgot the splits and joins of", count, "listing", "There was no split or join to forget.")


class JoinForm(forms.Form):
    other = forms.CharField(
        label="The other listing", widget=line(), help_text="Its link or its id, or words that only it has."
    )

    def clean_other(self) -> Listing:
        return one_listing(self.cleaned_data["other"])
