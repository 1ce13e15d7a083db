import pytest
from django.core.management import get_commands

from config.help import COMMANDS
from tests.harness import Jobmill, free_port
from tests.publisher import item, rss

pytestmark = pytest.mark.slow


@pytest.fixture
def idle(tmp_path):
    return Jobmill(tmp_path, JOBMILL_ENV_FILE="")


def test_help_starts_nothing(idle):
    assert "import_feed" in idle.run("--help").stdout
    assert "--json" in idle.run("status", "--help").stdout
    assert not idle.home.exists()


def test_help_groups_every_command_of_jobmills_own():
    own = {
        name
        for name, app in get_commands().items()
        if app.startswith(("config", "dashboard", "importer", "scheduler"))
    }
    assert {name for group in COMMANDS.values() for name in group} == own - {"dumpdata", "loaddata"} | {
        "migrate"
    }


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"WORKER_THREADS": "many"}, "WORKER_THREADS"),
        ({"SCHEDULER_TIMEZONE": "Mars/Base"}, "SCHEDULER_TIMEZONE"),
        ({"DATABASE_URL": "postgresql://me:s3cret@127.0.0.1/db"}, "REDIS_URL"),
        ({"DATABASE_URL": "mysql://me:s3cret@127.0.0.1/db"}, "DATABASE_URL"),
        ({"SECRET_KEY": "", "SECRET_KEY_FILE": "nowhere"}, "SECRET_KEY_FILE"),
    ],
)
def test_a_wrong_setting_is_named_in_one_line(idle, settings, named):
    done = idle.run("status", check=False, **settings)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert named in done.stderr
    assert "s3cret" not in done.stderr


def test_an_unreachable_database_is_named_in_one_line(idle):
    nobody = f"127.0.0.1:{free_port()}"
    done = idle.run(
        "status",
        check=False,
        DATABASE_URL=f"postgresql://me:s3cret@{nobody}/db",
        REDIS_URL=f"redis://{nobody}",
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "DATABASE_URL" in done.stderr
    assert "s3cret" not in done.stderr


def test_a_character_that_the_terminal_lacks_is_escaped(idle, tmp_path):
    (tmp_path / "feed.xml").write_bytes(rss([item(1, title="Café cook")]).encode())

    assert r"Caf\xe9 cook" in idle.run("preview_feed", "feed.xml", PYTHONIOENCODING="ascii").stdout
