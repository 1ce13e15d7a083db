"""Creates, checks and revokes API tokens."""

import secrets
from collections.abc import Iterable
from datetime import timedelta
from hashlib import sha256

from django.core.exceptions import ValidationError
from django.db.models.functions import Now
from django.utils import timezone

from dashboard.api.models import Token

PREFIX = "jm_"  # Lets a secret scanner recognise one.
LAST_USE_PRECISION = timedelta(minutes=1)


def create(name: str, *, can_write: bool = False) -> tuple[Token, str]:
    """The token and its secret, which cannot be read again. Raises ValidationError."""
    name = name.strip()
    if not (name and name.isprintable()):
        raise ValidationError({"name": "A token needs a name of printable characters."})
    secret = PREFIX + secrets.token_urlsafe(32)
    token = Token(name=name, can_write=can_write, digest=_digest(secret))
    token.full_clean()
    token.save()
    return token, secret


def revoke(tokens: Iterable[Token]) -> int:
    return Token.objects.filter(pk__in=[token.pk for token in tokens], revoked_at=None).update(
        revoked_at=Now()
    )


def authenticate(secret: str) -> Token | None:
    token = Token.objects.filter(digest=_digest(secret), revoked_at=None).first()
    now = timezone.now()
    if token and (token.last_used_at is None or now - token.last_used_at > LAST_USE_PRECISION):
        Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return token


def _digest(secret: str) -> str:
    # A secret of 256 random bits needs neither a salt nor a slow hash.
    return sha256(secret.encode()).hexdigest()
