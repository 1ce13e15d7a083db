"""The headers of a request: its Idempotency-Key and, for an event, its Standard Webhooks signature."""

import hashlib
import hmac
import secrets
import time
from base64 import b64decode, b64encode
from uuid import UUID, uuid4

from importer.delivery.models import Delivery, Target

SECRET_PREFIX = "whsec_"


def for_request(delivery: Delivery, target: Target) -> dict[str, str]:
    headers = {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": "Jobmill"}
    key = key_for(delivery, target)
    headers |= target.request_headers | {"Idempotency-Key": key}
    return headers | _signed(key.strip('"'), delivery.payload, target.secret) if delivery.event else headers


def key_for(delivery: Delivery, target: Target) -> str:
    """The key that the record has been sent with, or else a new one."""
    if delivery.key:
        return delivery.key
    if delivery.event:
        key = f"msg_{uuid4().hex}"
    else:  # Made from the name and the content, so that it outlasts even the record.
        key = str(UUID(bytes=hashlib.sha256(f"{delivery.filename}/{delivery.digest}".encode()).digest()[:16]))
    # A record with attempts and no key was sent by a release that neither stored keys nor quoted them.
    is_unquoted_already = delivery.attempts and not delivery.event
    return f'"{key}"' if target.quotes_key and not is_unquoted_already else key


def new_secret() -> str:
    return SECRET_PREFIX + b64encode(secrets.token_bytes(32)).decode()


def secret_bytes(secret: str) -> bytes:
    """Raises ValueError if the secret is not base64. Its padding may be missing."""
    encoded = secret.removeprefix(SECRET_PREFIX).rstrip("=")
    return b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)


def _signed(webhook_id: str, body: str, secret: str) -> dict[str, str]:
    # The timestamp is the attempt's, since receivers refuse old ones as replays.
    timestamp = str(int(time.time()))
    signature = hmac.digest(secret_bytes(secret), f"{webhook_id}.{timestamp}.{body}".encode(), "sha256")
    return {
        "webhook-id": webhook_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{b64encode(signature).decode()}",
    }
