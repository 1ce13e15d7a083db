"""How feeds are imported, when their listings close, and who hears of their failures."""

import os

from django.core.exceptions import ImproperlyConfigured

from config import env

FEED_HOST_LIMIT = env.number("FEED_HOST_LIMIT", 2, least=1, most=1000)
FEED_FAILURES_TO_FLAG = env.number("FEED_FAILURES_TO_FLAG", 3, least=1)
FEED_WINDOW_KEEP_DAYS = env.number("FEED_WINDOW_KEEP_DAYS", 30.0, most=36_500)
# How long a feed's listings stay open while it answers 410, answers 404, or fails in any other way.
FEED_GONE_KEEP_DAYS = env.number("FEED_GONE_KEEP_DAYS", 1.0, most=36_500)
FEED_NOT_FOUND_KEEP_DAYS = env.number("FEED_NOT_FOUND_KEEP_DAYS", 7.0, most=36_500)
FEED_FAILING_KEEP_DAYS = env.number("FEED_FAILING_KEEP_DAYS", 30.0, most=36_500)
IMPORT_HELPER = env.flag("IMPORT_HELPER", os.cpu_count() != 1)
IMPORT_LOG_RETENTION_DAYS = env.number("IMPORT_LOG_RETENTION_DAYS", 90.0, least=0.01, most=36_500)

ADMINS = [(address, address) for address in env.words("ADMINS")]
if not all("@" in address for _, address in ADMINS):
    raise ImproperlyConfigured("ADMINS must be e-mail addresses, separated by commas.")
SERVER_EMAIL = env.text("SERVER_EMAIL", "jobmill@localhost")
EMAIL_SUBJECT_PREFIX = "[Jobmill] "
EMAIL_HOST = env.text("EMAIL_HOST", "localhost")
EMAIL_PORT = env.number("EMAIL_PORT", 25, least=1, most=65_535)
EMAIL_HOST_USER = env.text("EMAIL_HOST_USER")
EMAIL_HOST_PASSWORD = env.text("EMAIL_HOST_PASSWORD")
EMAIL_USE_SSL = EMAIL_PORT == 465
EMAIL_USE_TLS = not EMAIL_USE_SSL and env.flag("EMAIL_USE_TLS", bool(EMAIL_HOST_USER))
EMAIL_TIMEOUT = 30
