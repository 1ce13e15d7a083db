"""Django's settings, one module a topic. All of them come from the environment."""

# ruff: noqa: E402
from config.env import load_env_file

load_env_file()

from config.settings.api import *
from config.settings.core import *
from config.settings.dashboard import *
from config.settings.delivery import *
from config.settings.feeds import *
from config.settings.mirror import *
from config.settings.normalise import *
from config.settings.reading import *
from config.settings.servers import *
from config.settings.tasks import *
from config.settings.web import *
