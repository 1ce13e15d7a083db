import re
import signal
import socket

import psutil
import requests

from config.local.pidfile import PidFile, wait_for_exit
from tests.harness import eventually, free_port


def answers(url):
    try:
        return requests.get(url, timeout=10).ok
    except requests.ConnectionError:
        return False


def child(up, command):
    return next((one for one in psutil.Process(up.pid).children() if command in one.cmdline()), None)


def test_up_runs_everything_restarts_what_dies_and_leaves_nothing(fresh_install):
    port = free_port()
    up = fresh_install.start("up", "--port", port)
    eventually(lambda: "Failed files" in up.output(), 120)
    eventually(lambda: "Imported: 24 new" in up.output() and "Imported: 3 new" in up.output())

    assert f"http://127.0.0.1:{port}/" in up.output()
    assert "feeds resume --all" in up.output()
    assert re.search(r"password \w{20}", up.output())
    assert fresh_install.home.stat().st_mode & 0o077 == 0
    feeds = {feed["name"]: feed for feed in fresh_install.json("feeds", "list")}
    assert (len(feeds), all(feed["paused"] for feed in feeds.values())) == (11, True)
    assert feeds["jobicy_data"]["url"] == "https://jobicy.com/?feed=job_feed&job_categories=data-science"
    assert "already running" in fresh_install.run("up", "--port", free_port(), check=False).stderr

    redis = PidFile(fresh_install.home / "run" / "redis.pid")
    scheduler = child(up, "runscheduler")
    for victim in (scheduler, redis.process()):
        victim.kill()
    eventually(lambda: up.output().count("Restarting it") >= 2)
    eventually(lambda: redis.process() and child(up, "runscheduler"))
    eventually(lambda: answers(f"http://127.0.0.1:{port}/"))
    (status,) = fresh_install.json("status")
    assert status["listings"]["active"] == 27
    assert status["tasks"]["failed"] == 0
    assert [concern["kind"] for concern in status["attention"]] == ["feeds_not_started"]

    everything = up.children()
    up.send_signal(signal.SIGINT)
    assert up.wait(90) == 0
    assert all(wait_for_exit(process, 5) for process in everything)
    assert "Traceback" not in up.output()


def test_a_port_in_use_is_named_before_anything_starts(fresh_install):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = fresh_install.run("up", "--port", taken.getsockname()[1], check=False)
    assert done.returncode == 1
    assert "jobmill up --port 8001" in done.stderr
    assert not (fresh_install.home / "postgresql").exists()


def test_a_failed_download_of_the_servers_says_what_to_do(fresh_install, tmp_path):
    nobody = f"http://127.0.0.1:{free_port()}"
    done = fresh_install.run(
        "status", check=False, JOBMILL_CACHE=str(tmp_path / "cache"), HTTPS_PROXY=nobody, https_proxy=nobody
    )
    assert done.returncode == 1
    assert "Check the network" in done.stderr
