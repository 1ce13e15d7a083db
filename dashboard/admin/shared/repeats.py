"""Makes a double click harmless: a form that arrives twice is handled once, and both get the same answer.

The site wraps every view in `handled_once`, so a page has nothing to do. Django masks the CSRF token afresh
each time that it draws a page, so that token tells a repeat from a form that was opened again.
"""

import json
import time
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from hashlib import sha256, shake_256
from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.shortcuts import redirect
from django.template.response import SimpleTemplateResponse

from dashboard.models import Submission

ANSWER_KEPT_FOR = timedelta(seconds=10)
# After this long without an answer, the first request is taken to have died with its process.
LONGEST_HANDLING = timedelta(minutes=10)
LONGEST_WAIT_SECONDS = 90
POLL_SECONDS = 0.05

AnyView = Callable[..., HttpResponseBase]


def handled_once(view: AnyView) -> AnyView:
    @wraps(view)
    def wrapper(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        token = request.POST.get("csrfmiddlewaretoken", "")
        if len(token) != CSRF_TOKEN_LENGTH:
            return view(request, *args, **kwargs)
        identity = {"page": sha256(token.encode()).hexdigest(), "content": _digest(request)}
        key = f"{token}:{identity['content']}"

        deadline = time.monotonic() + LONGEST_WAIT_SECONDS
        while first := _earlier_submission(identity):
            if first.answer is not None:
                return _replay(request, _seal(bytes(first.answer), key))
            if time.monotonic() > deadline:
                messages.warning(request, "That was sent twice, and the first is still under way.")
                return redirect("admin:index")
            time.sleep(POLL_SECONDS)

        ours = Submission.objects.filter(**identity)
        try:
            response = view(request, *args, **kwargs)
            if isinstance(response, HttpResponse):  # A download is not kept. It changes nothing.
                ours.update(answer=_seal(_record(request, response), key), expires_at=Now() + ANSWER_KEPT_FOR)
            return response
        finally:
            ours.filter(answer=None).delete()

    return wrapper


def _digest(request: HttpRequest) -> str:
    files = [(file.name, file.size) for _, several in request.FILES.lists() for file in several]
    content = [request.user.pk, request.get_full_path(), list(request.POST.lists()), files]
    return sha256(json.dumps(content).encode()).hexdigest()


def _earlier_submission(identity: dict[str, str]) -> Submission | None:
    """The submission that this one repeats. If there is none, this one is recorded as the first."""
    is_replaced = Q(page=identity["page"]) & ~Q(content=identity["content"])
    Submission.objects.filter(Q(expires_at__lt=Now()) | is_replaced).delete()
    submission, is_first = Submission.objects.get_or_create(
        **identity, defaults={"expires_at": Now() + LONGEST_HANDLING}
    )
    return None if is_first else submission


def _record(request: HttpRequest, response: HttpResponse) -> bytes:
    if isinstance(response, SimpleTemplateResponse):
        response.render()
    # The browser drops the first answer, and with it the cookie that carries the messages for the next page.
    told = _waiting_messages(request) if "Location" in response else []
    return json.dumps([response.status_code, dict(response.headers), response.text, told]).encode()


def _replay(request: HttpRequest, record: bytes) -> HttpResponse:
    status, headers, text, told = json.loads(record)
    waiting = _waiting_messages(request)
    for message in told:
        if message not in waiting:
            messages.add_message(request, *message)
    if "Location" in headers:
        return redirect(headers["Location"])
    return HttpResponse(text, status=status, headers=headers)


def _waiting_messages(request: HttpRequest) -> list[list[Any]]:
    storage: Any = messages.get_messages(request)
    waiting = [[message.level, message.message, message.extra_tags] for message in storage]
    storage.used = False  # Reading them would otherwise count as showing them.
    return waiting


def _seal(data: bytes, key: str) -> bytes:
    """Encrypts, or decrypts, with a key that only the browser holds, since an answer may show a new secret."""
    stream = shake_256(key.encode()).digest(len(data))
    return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))
