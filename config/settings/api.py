"""Who may call the REST API without a token, and from which sites."""

import re
from importlib.util import find_spec
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from config import env

# Lets anyone list, search and read listings. Every other route still needs a token.
API_PUBLIC_LISTINGS = env.flag("API_PUBLIC_LISTINGS", False)
# Requests a minute from one address, without a token.
API_PUBLIC_RATE_LIMIT = env.number("API_PUBLIC_RATE_LIMIT", 60, least=1)

# The sites whose pages may call the API, such as https://jobs.example.com, or * for all.
_origins = [origin.lower().rstrip("/") for origin in env.words("API_CORS_ORIGINS")]
if not all(re.fullmatch(r"\*|https?://[^/*?#]+", origin) for origin in _origins):
    raise ImproperlyConfigured(
        "API_CORS_ORIGINS must be * or origins such as https://example.com, with no path."
    )
CORS_ALLOW_ALL_ORIGINS = "*" in _origins
CORS_ALLOWED_ORIGINS = [origin for origin in _origins if origin != "*"]
CORS_URLS_REGEX = "^/api/"
CORS_ALLOW_HEADERS = ("authorization", "content-type", "idempotency-key")
CORS_EXPOSE_HEADERS = ("location", "retry-after")

# Swagger UI. As an installed app, django-ninja would be imported by every command, and slow its start.
_ninja = find_spec("ninja")
STATICFILES_DIRS = [Path(_ninja.origin).with_name("static")] if _ninja and _ninja.origin else []
