"""The dashboard: who may log in, and how it looks."""

from datetime import timedelta

from config import env

LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]

# This many wrong passwords for one name from one address lock that pair out.
AXES_FAILURE_LIMIT = env.number("LOGIN_FAILURE_LIMIT", 5, least=1)
# How long a lock-out lasts.
AXES_COOLOFF_TIME = timedelta(minutes=env.number("LOGIN_LOCKOUT_MINUTES", 15, least=1, most=525_600))
# By name alone a stranger could lock anyone out, and by address alone one typist a whole office.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_TEMPLATE = "dashboard/access/locked_out.html"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_VERBOSE = False

_INDIGO = {
    "50": "#eef2ff",
    "100": "#e0e7ff",
    "200": "#c7d2fe",
    "300": "#a5b4fc",
    "400": "#939df9",
    "500": "#818cf8",
    "600": "#4f46e5",
    "700": "#4338ca",
    "800": "#3730a3",
    "900": "#312e81",
    "950": "#1e1b4b",
}
_STYLES = ("base", "lists", "overview", "sources", "listings", "outlets", "tasks")
UNFOLD = {
    "SITE_TITLE": "Jobmill",
    "SITE_HEADER": "Jobmill",
    "SITE_URL": None,
    "SITE_ICON": "/static/dashboard/icon.svg",
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": "/static/dashboard/icon.svg"}],
    "STYLES": [f"/static/dashboard/{name}.css" for name in _STYLES],
    "SCRIPTS": ["/static/dashboard/dashboard.js"],
    "COLORS": {"primary": _INDIGO},
    "BORDER_RADIUS": "8px",
}
