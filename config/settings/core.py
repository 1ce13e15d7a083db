"""The apps, the home folder, time and logging."""

from zoneinfo import ZoneInfo

from tzlocal import get_localzone_name

from config import env
from config.local.home import Home, default_cache, default_home

JOBMILL_HOME = env.folder("JOBMILL_HOME", default_home())
JOBMILL_CACHE = env.folder("JOBMILL_CACHE", default_cache())

DEBUG = env.flag("DEBUG", False)
SECRET_KEY = env.text("SECRET_KEY") or Home(JOBMILL_HOME).stored_secret_key()

INSTALLED_APPS = [
    "config.local",
    "dashboard",
    "dashboard.alerts",
    "dashboard.api",
    "importer.delivery",
    "importer.manifest",  # Before importer.feeds, whose `feeds` command it extends.
    "importer.feeds",
    "importer.listings.followers",
    "importer.search",
    "importer.mirror",
    "importer.enrich",
    "importer.publish",
    "importer.publish.push",
    "scheduler",
    "django_dramatiq",  # After scheduler, whose rundramatiq replaces its own.
    "unfold.apps.BasicAppConfig",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    *env.words("JOBMILL_APPS"),  # Your own Django apps. Their tasks.py and actors.py are found.
]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
SERIALIZATION_MODULES = {"json": "config.local.exact_json"}


def _zone(name: str) -> str:
    try:
        return ZoneInfo(name.removeprefix(":")).key
    except OSError as error:
        raise ValueError from error


_ZONE = "a time zone such as Europe/Paris"
USE_I18N = False
TIME_ZONE = (
    env.parsed("SCHEDULER_TIMEZONE", "", _zone, _ZONE)
    or ("" if env.text("TZ").startswith((":/", "/")) else env.parsed("TZ", "", _zone, _ZONE))
    or get_localzone_name()
    or "UTC"
)

LOG_LEVEL = env.choice("LOG_LEVEL", "INFO", ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"))
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"()": "scheduler.process.logs.TextFormatter"},
        "json": {"()": "scheduler.process.logs.JsonFormatter"},
    },
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": env.choice("LOG_FORMAT", "text", ("text", "json")),
        }
    },
    "root": {"handlers": ["stderr"], "level": LOG_LEVEL},
    "loggers": {
        "axes": {"level": "WARNING"},
        "django": {"handlers": [], "level": "WARNING"},
        "dramatiq": {"level": "WARNING"},
        # Jobmill logs each ending itself, with the task's id and without its arguments.
        "dramatiq.worker.WorkerThread": {"level": "CRITICAL"},
        "filelock": {"level": "WARNING"},
        "periodiq": {"level": "WARNING"},
        "pymongo": {"level": "WARNING"},
        # It logs whole URLs, which may hold a feed's key.
        "urllib3": {"level": "CRITICAL"},
    },
}
