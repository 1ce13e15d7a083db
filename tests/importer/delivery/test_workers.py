import json
import threading
from collections import Counter
from datetime import UTC, datetime, timedelta

from importer.delivery import actors
from importer.delivery.models import Day, Delivery, WorkerSettings
from scheduler.models import Task, Worker
from tests.harness import eventually
from tests.importer.delivery.rig import OK, PATH, command, drop, folder, numbered

VICTIM = "0005.json"


def test_status_gives_the_pace_and_the_folders_of_the_workers(jobmill, tmp_path):
    jobmill.env |= {"WARMUP_SCHEDULE": "7", "WARMUP_END_HOUR": "15", "PENDING_DIR": str(tmp_path / "theirs")}
    jobmill.env["API_BASE_URL"] = "http://user:open-sesame@127.0.0.1:9"
    jobmill.worker("--threads", "1")
    eventually(Worker.objects.exists)
    report = json.loads(command("status", "--json"))
    assert (report["quota"], report["window"]) == (7, "10:00 until 15:00 (UTC)")
    assert report["folders"]["pending"] == str(tmp_path / "theirs")
    assert "sesame" not in str(WorkerSettings.objects.get().environment)


def test_workers_keep_to_the_quota_and_repeat_only_a_request_that_was_killed(jobmill, api, settings):
    arrived, killed = threading.Event(), threading.Event()

    def answer(request):
        if json.loads(request.body)["name"] == VICTIM and not arrived.is_set():
            arrived.set()
            killed.wait(60)
        return OK

    api.serve(PATH, answer)
    names = drop(*numbered(30))
    shared = ("PENDING_DIR", "PROCESSED_DIR", "FAILED_DIR", "API_BASE_URL")
    jobmill.env |= {name: str(getattr(settings, name)) for name in shared} | {
        "JOBMILL_ACTOR_MODULES": "tests.importer.delivery.unspaced",
        "SCHEDULER_TIMEZONE": f"Etc/GMT{datetime.now(UTC).hour - 12:+}",  # Where it is noon.
        "WARMUP_SCHEDULE": "20,40",
        "WARMUP_START_HOUR": "0",
        "WARMUP_END_HOUR": "24",
        "JITTER_MAX_SECONDS": "0",
        "DELIVERY_MAX_PER_MINUTE": "60000",
    }
    workers = {worker.pid: worker for worker in (jobmill.worker("--threads", "1") for _ in range(3))}
    eventually(lambda: Worker.objects.count() == 3)
    for _ in workers:
        actors.process_pending_files.send()

    assert arrived.wait(60)
    sender = Task.objects.get(token=Delivery.objects.get(filename=VICTIM).token).worker
    workers[Worker.objects.get(name=sender).pid].kill_all()
    killed.set()

    eventually(Day.objects.filter(sent=20).exists)
    soon = datetime.now(UTC) + timedelta(hours=1)
    eventually(lambda: not Task.objects.filter(finished_at=None, run_at__lt=soon).exists())
    assert len(api.requests) == Day.objects.get().sent == 20

    Day.objects.update(date=Day.objects.get().date - timedelta(days=1))
    actors.process_pending_files.send()
    eventually(lambda: folder("processed") == names)
    assert Counter(json.loads(request.body)["name"] for request in api.requests) == Counter([*names, VICTIM])
    assert len({request.headers["Idempotency-Key"] for request in api.requests}) == 30
    assert Delivery.objects.filter(status="processed").count() == 30
