"""HTTP: hosts, TLS, middleware, templates and static files."""

from config import env

ROOT_URLCONF = "config.urls"
WSGI_APPLICATION = "config.wsgi.application"
ALLOWED_HOSTS = env.words("ALLOWED_HOSTS", "localhost 127.0.0.1 [::1]")
WEB_PROCESSES = env.number("WEB_PROCESSES", 1, least=1)
WEB_THREADS = env.number("WEB_THREADS", 8, least=1)

# A bearer token that opens /metrics and nothing else. API tokens open it too.
METRICS_TOKEN = env.text("METRICS_TOKEN")

# Whether a proxy in front speaks HTTPS and sets X-Forwarded-Proto. Plain HTTP is then redirected.
BEHIND_TLS = env.flag("BEHIND_TLS", False)
# How many proxies in front append to X-Forwarded-For. Rate limits and lock-outs need the client's address.
PROXY_COUNT = env.number("PROXY_COUNT", int(BEHIND_TLS))
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if BEHIND_TLS else None
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = BEHIND_TLS
SECURE_HSTS_SECONDS = 365 * 86_400 if BEHIND_TLS else 0
# These ask for HSTS on subdomains and in browsers' preload lists, which would bind sites other than this one.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

MIDDLEWARE = [
    "dashboard.monitoring.endpoints.monitoring_middleware",
    "config.proxies.client_address_middleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "dashboard.api.answers.envelope_middleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "/static/"
# Served from the installed packages, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
