"""The alert rules, the Grafana dashboard and the manual, against the metrics that Jobmill really gives."""

import json
import re
from datetime import timedelta

import pytest
import yaml
from prometheus_client import generate_latest

from dashboard.monitoring.metrics import Metrics
from importer.feeds.models import Feed, Problem
from tests.harness import ROOT

ALERTS = ROOT / "deploy/prometheus/alerts.yml"
RULES = yaml.safe_load(ALERTS.read_text())["groups"][0]["rules"]
PANELS = json.loads((ROOT / "deploy/grafana/dashboard.json").read_text())["panels"]
QUERIES = [target["expr"] for panel in PANELS for target in panel["targets"]]
UP = {'up{job="jobmill"}': 1}


def histogram(measure, *, quick, slow):
    """So many tasks a minute take under 1 second, and so many over 15 minutes."""
    buckets = {"1.0": quick, "900.0": quick, "3600.0": quick + slow, "+Inf": quick + slow}
    name = f"jobmill_task_{measure}_seconds_bucket"
    return {f'{name}{{actor="a",le="{bound}"}}': f"0+{count}" for bound, count in buckets.items()}


def attempts(**a_minute):
    name = "jobmill_attempt_duration_seconds_count"
    return {f'{name}{{actor="a",outcome="{outcome}"}}': f"0+{count}" for outcome, count in a_minute.items()}


# What is wrong for an hour, and the one alert that this raises.
TROUBLES = {
    "JobmillDown": {'up{job="jobmill"}': 0},
    "JobmillRedisDown": {"jobmill_redis_up": 0, 'jobmill_broker_up{broker="redis"}': 0},
    "JobmillBrokerDown": {'jobmill_broker_up{broker="amqp"}': 0},
    "JobmillQueueUnserved": {
        'jobmill_queue_workers{queue="q"}': 0,
        'jobmill_tasks{queue="q",state="enqueued"}': 1,
    },
    "JobmillSchedulerSilent": {"jobmill_scheduler_silence_seconds": 600},
    "JobmillQueueBehind": {'jobmill_oldest_due_task_age_seconds{queue="q"}': 1000},
    "JobmillTasksStartLate": histogram("wait", quick=5, slow=1),
    "JobmillTasksRunLong": histogram("duration", quick=5, slow=1),
    "JobmillActorFailing": attempts(succeeded=1, failed=2),
    "JobmillDeadLetters": {'jobmill_dead_letters{queue="q"}': 1},
    "JobmillFeedStale": {
        'jobmill_feed_staleness_seconds{source="s"}': 400,
        'jobmill_feed_interval_seconds{source="s"}': 60,
    },
    "JobmillFeedFlagged": {'jobmill_feed_problem{source="s",problem="empty"}': 1},
    "JobmillDeliveryBlocked": {'jobmill_target_blocked{target="t"}': 1},
    "JobmillMirrorBehind": {"jobmill_mirror_failing": 1},
    "JobmillMirrorRejections": {"jobmill_mirror_rejected_documents": 1},
}
PAUSED_ON_PURPOSE = {
    **TROUBLES["JobmillQueueBehind"],
    **TROUBLES["JobmillDeliveryBlocked"],
    'jobmill_queue_paused{queue="q"}': 1,
    'jobmill_target_paused{target="t"}': 1,
}
WITHIN_BOUNDS = {
    **histogram("wait", quick=99, slow=1),
    **histogram("duration", quick=99, slow=1),
    **attempts(succeeded=2, failed=1),
}


@pytest.fixture
def samples(db, redis):
    Feed.objects.create(name="board", interval=timedelta(hours=1), problem=Problem.EMPTY)
    return {sample.name: sample for metric in Metrics().collect() for sample in metric.samples}


def names_in(text):
    return set(re.findall(r"\bjobmill_\w+", text))


def test_every_metric_and_label_that_is_named_exists(samples):
    scaling = (ROOT / "deploy/kubernetes/autoscaling.yaml").read_text()
    for query in (*QUERIES, *(rule["expr"] for rule in RULES), re.search("valueLocation: (.+)", scaling)[1]):
        assert names_in(query) <= samples.keys()
        labels = {label for name in names_in(query) for label in samples[name].labels} | {"job"}
        grouped = re.findall(r"\w+", " ".join(re.findall(r"by \((.+?)\)", query)))
        assert {*grouped, *re.findall(r'(\w+)=~?"', query)} <= labels, query


def test_the_manual_lists_exactly_the_metrics_and_alerts(samples):
    manual = (ROOT / "docs/monitoring.md").read_text()
    assert names_in(manual) == samples.keys()
    assert set(re.findall(r"`(Jobmill\w+)`", manual)) == {rule["alert"] for rule in RULES} == TROUBLES.keys()


def test_promtool_accepts_the_metrics_the_configuration_and_the_dashboards_queries(samples, tool, tmp_path):
    rules = [{"record": f"q{n}", "expr": q.replace("$__rate_interval", "5m")} for n, q in enumerate(QUERIES)]
    (tmp_path / "panels.yml").write_text(yaml.dump({"groups": [{"name": "panels", "rules": rules}]}))

    assert tool("promtool", "check", "metrics", input=generate_latest(Metrics()).decode()) == ""
    assert "SUCCESS" in tool(
        "promtool", "check", "config", "--syntax-only", "deploy/prometheus/prometheus.yml"
    )
    assert tool("promtool", "check", "rules", ALERTS, tmp_path / "panels.yml").count("SUCCESS") == 2


def test_each_trouble_raises_its_alert_and_no_other(tool, tmp_path):
    def case(series, alerts):
        firing = {"expr": 'count by (alertname) (ALERTS{alertstate="firing"})', "eval_time": "1h"}
        return {
            "interval": "1m",
            "input_series": [
                {"series": name, "values": f"{value}x60"} for name, value in (UP | series).items()
            ],
            "promql_expr_test": [
                firing
                | {"exp_samples": [{"labels": f'{{alertname="{name}"}}', "value": 1} for name in alerts]}
            ],
        }

    cases = [
        case(PAUSED_ON_PURPOSE | WITHIN_BOUNDS, []),
        *(case(series, [alert]) for alert, series in TROUBLES.items()),
    ]
    (tmp_path / "cases.yml").write_text(yaml.dump({"rule_files": [str(ALERTS)], "tests": cases}))
    assert "SUCCESS" in tool("promtool", "test", "rules", tmp_path / "cases.yml")
