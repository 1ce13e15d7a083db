import os
import re
import runpy
from unittest import mock

from config import env
from tests.harness import ROOT

EXAMPLE = dict(re.findall(r'^#([A-Z_\d]+)="?(.*?)"?$', (ROOT / ".env.example").read_text(), re.MULTILINE))
EXTERNAL = {"DATABASE_URL": "postgresql://db.example/jobmill", "REDIS_URL": "redis://redis.example"}


def read_settings(environment):
    with mock.patch.dict(os.environ, environment, clear=True):
        modules = [runpy.run_path(str(path)) for path in (ROOT / "config/settings").glob("[a-z]*.py")]
    return {name: value for module in modules for name, value in module.items() if re.match("[A-Z]+_", name)}


def test_the_example_names_every_setting_and_no_other():
    with mock.patch.object(env, "text", wraps=env.text) as text:
        read_settings(EXTERNAL)
    assert {call.args[0] for call in text.call_args_list} - {"TZ"} == set(EXAMPLE)


def test_the_example_gives_the_defaults():
    assert read_settings(EXAMPLE) == read_settings({})
