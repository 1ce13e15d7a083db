"""The admin, the API and the metrics. They read, call the layers below, and hold no rules."""

from scheduler import aliases  # noqa: F401 (importing it installs them)
