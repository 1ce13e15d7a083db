"""The real settings, in a throwaway home and deaf to the developer's own environment."""

import os
import tempfile
import uuid

INHERITED = (
    "PATH",
    "HOME",
    "LANG",
    "CI",
    "TMPDIR",
    "JOBMILL_CACHE",
    "PYTEST_",
    "XDG_",
    "SSL_",
    "PLAYWRIGHT_",
)
for name in list(os.environ):
    if not name.startswith(INHERITED) and not name.upper().endswith(("_PROXY", "_CA_BUNDLE")):
        del os.environ[name]

os.environ.update(
    JOBMILL_ENV_FILE=os.devnull,
    JOBMILL_HOME=f"{tempfile.gettempdir()}/jobmill-test-{uuid.uuid4().hex[:8]}",
    JOBMILL_ACTOR_MODULES="tests.actors",
    JOBMILL_ALLOW_PRIVATE_FEEDS="true",
    NO_PROXY="127.0.0.1,localhost",
    SECRET_KEY=uuid.uuid4().hex * 2,
    TZ="UTC",
)

from config.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
MONGODB_URI = ""  # The tests of the mirror switch it on.
