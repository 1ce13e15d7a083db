"""What can be done to listings, one or many at a time."""

from dataclasses import replace

from django.db.models import Q, QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.utils import timezone

from dashboard.admin.sections.listings.wording import label_of
from dashboard.admin.shared.actions import action
from dashboard.admin.shared.reporting import Result, tally
from importer.enrich.followers import catch_up_for_request
from importer.fields import FIELDS_BY_NAME
from importer.listings import corrections
from importer.listings.models import Listing
from importer.publish.exports import CONTENT_TYPES, export

CHANGE, VIEW = "feeds.change_listing", "feeds.view_listing"


@action(
    Listing,
    "Hide",
    "visibility_off",
    CHANGE,
    offered_for=lambda listing: not listing.hidden,
    applies_to=Q(hidden=False),
    needs_request=True,
)
def hide(listings: QuerySet[Listing], request: HttpRequest | None = None) -> Result:
    now, person = timezone.now(), request.user.get_username() if request else ""
    hidden = corrections.set_hidden(listings.values_list("pk", flat=True), True, by=person, at=now)
    catch_up_for_request()
    result = tally("Hid", hidden, "listing", "Nothing changed: they were hidden already.")
    # Only the listings that this call hid carry this moment.
    return replace(result, undo=unhide.url(hidden_at=now.isoformat()))


@action(Listing, "Unhide", "visibility", CHANGE, lambda listing: listing.hidden, applies_to=Q(hidden=True))
def unhide(listings: QuerySet[Listing]) -> Result:
    shown = corrections.set_hidden(listings.values_list("pk", flat=True), False)
    catch_up_for_request()
    return tally("Unhid", shown, "listing", "Nothing changed: none of them was hidden.")


@action(
    Listing,
    "Drop the corrections",
    "undo",
    CHANGE,
    offered_for=lambda listing: listing.feed_values,
    question="Drop the corrections of {}? Every field then shows what the feed says.",
    applies_to=~Q(feed_values={}),
)
def drop_corrections(listings: QuerySet[Listing]) -> Result:
    corrected = listings.exclude(feed_values={})
    for listing in corrected:
        corrections.revert(listing.pk, listing.feed_values)
    return tally("Dropped the corrections of", len(corrected), "listing", "There was no correction to drop.")


@action(Listing, "Undo", "undo", CHANGE, needs_request=True)
def drop_correction(listings: QuerySet[Listing], request: HttpRequest) -> Result:
    """Of the one field that the button's address names."""
    field = FIELDS_BY_NAME.get(request.GET.get("field", ""))
    if not field or not (corrected := listings.filter(feed_values__has_key=field.name)):
        return Result(warning="There was no correction to drop.")
    for listing in corrected:
        corrections.revert(listing.pk, [field.name])
    return Result(f"Dropped the correction of: {label_of(field).lower()}.")


@action(Listing, "Export CSV", "download", VIEW, offered_for=lambda listing: False, changes=False)
def export_csv(listings: QuerySet[Listing]) -> Result:
    return _download(listings, "csv")


@action(Listing, "Export JSON Lines", "download", VIEW, offered_for=lambda listing: False, changes=False)
def export_jsonl(listings: QuerySet[Listing]) -> Result:
    return _download(listings, "jsonl")


def _download(listings: QuerySet[Listing], format_name: str) -> Result:
    if not (visible := listings.filter(hidden=False, withheld=False)).exists():
        return Result(warning="There is nothing to export. Hidden and withheld listings are left out.")
    pieces = export(visible, format_name, keep_order=True)
    response = StreamingHttpResponse(pieces, content_type=CONTENT_TYPES[format_name])
    response["Content-Disposition"] = f'attachment; filename="listings.{format_name}"'
    return Result(f"Exported listings.{format_name}.", response=response)
