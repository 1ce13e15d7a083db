"""The page that adds or edits a feed. Every button but Save draws it again, with a preview."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from dashboard.admin.sections.sources.editor.controls import edited_json
from dashboard.admin.sections.sources.feed_form import FeedForm
from dashboard.admin.sections.sources.previewing import OFFERS, previewed, same_address_warning
from dashboard.admin.shared.pages import Page
from importer.feeds import operations, uploads
from importer.feeds.models import Feed
from importer.reading.platforms import registry


def form_view(page: Page, request: HttpRequest, feed: Feed, title: str) -> HttpResponse:
    typed, refusal, stored_url = _typed(request), None, feed.url
    if file := request.FILES.get("file"):
        try:
            typed["upload"] = uploads.store(file.open(), file.name or "")
        except ValidationError as error:
            refusal = error
    form, shown = FeedForm(typed or None, feed, request.session), None
    if refusal:
        form.errors.pop("url", None)
        form.add_error(None, refusal)
    elif form.is_valid() and "save" in typed:
        try:
            return _save(page, request, form, has_new_file=feed.is_upload and feed.url != stored_url)
        except ValidationError as error:
            form.add_error(None, error)
    # An unfinished mapping needs its editor, but text that is no JSON must stay as it was typed.
    elif form.is_valid() or (form.errors.keys() == {"mapping"} and _has_typed_mapping(form)):
        shown = previewed(feed, request.session, wants_editor="map" in typed, is_live="live" in typed)
        if shown.editor:
            form.show_mapping(shown.editor.mapping)
    is_document = not (feed.platform or (feed.url and registry.for_address(feed.url)))
    may_map = bool(feed.mapping) or (is_document and shown and not shown.offers)
    return page.render(
        request, "dashboard/sources/feed_form.html", title, form=form, shown=shown, may_map=may_map
    )


def _typed(request: HttpRequest) -> QueryDict:
    typed = request.POST.copy()
    if "offer" in typed:
        typed["url"] = request.session.get(OFFERS, {}).get(typed["offer"], typed.get("url", ""))
    if typed:
        typed["mapping"] = "" if "unmap" in typed else edited_json(typed)
    return typed


def _has_typed_mapping(form: FeedForm) -> bool:
    """Whether the mapping reached the feed, and was refused only by the feed's own check."""
    try:
        return bool(form.fields["mapping"].clean(form.data["mapping"]) == form.instance.mapping)
    except ValidationError:
        return False


def _save(page: Page, request: HttpRequest, form: FeedForm, *, has_new_file: bool) -> HttpResponse:
    feed = form.instance
    feed.interval = form.cleaned_data["interval"]  # Left empty, it may come from the platform.
    if not feed.pk:
        operations.add(feed)
        done = f"Added {feed.name}." + ("" if feed.paused else " Its first import is on its way.")
    else:
        operations.save_changes(feed)
        done = f"Changed {feed.name}. Its next import uses the new settings."
        if has_new_file and not feed.paused:
            operations.import_now(feed)
            done = f"Changed {feed.name}. The import of its new file is on its way."
    form.forget_keys()
    request.session.pop(OFFERS, None)
    page.report(request, feed.pk, feed.name, done)
    messages.warning(request, same_address_warning(feed))
    return redirect(page.url("change", feed.pk))
