# Every web process reports the whole installation, so the rules take the maximum and never the sum.
groups:
  - name: jobmill
    rules:
      - alert: JobmillDown
        expr: absent(up{job="jobmill"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: /metrics does not answer. The web server or PostgreSQL is down, or the token is wrong.

      - alert: JobmillRedisDown
        expr: max(jobmill_redis_up) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Redis does not answer. Tasks are safe in PostgreSQL, and workers poll for them.

      - alert: JobmillBrokerDown
        expr: max by (broker) (jobmill_broker_up{broker!="redis"}) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The broker ({{ $labels.broker }}) does not answer. Tasks are safe in PostgreSQL, and workers poll for them.

      - alert: JobmillQueueUnserved
        expr: max by (queue) (jobmill_queue_workers) == 0 and max by (queue) (jobmill_tasks{state="enqueued"}) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Tasks wait in the queue {{ $labels.queue }}, and no worker serves it.

      - alert: JobmillSchedulerSilent
        expr: max(jobmill_scheduler_silence_seconds) > 180
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No scheduler sends ticks, so no feed is imported on time.

      - alert: JobmillQueueBehind
        expr: max by (queue) (jobmill_oldest_due_task_age_seconds) > 900 unless max by (queue) (jobmill_queue_paused) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A task has waited {{ $value | humanizeDuration }} in the queue {{ $labels.queue }}. Add workers.

      - alert: JobmillTasksStartLate
        expr: histogram_quantile(0.95, max by (actor, le) (rate(jobmill_task_wait_seconds_bucket[10m]))) > 300
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: One task in twenty of {{ $labels.actor }} waits over {{ $value | humanizeDuration }} to start. Add workers, or raise its limit.

      - alert: JobmillTasksRunLong
        expr: histogram_quantile(0.95, max by (actor, le) (rate(jobmill_task_duration_seconds_bucket[30m]))) > 300
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: One task in twenty of {{ $labels.actor }} runs for over five minutes, which is half of the default time limit.

      - alert: JobmillActorFailing
        expr: >-
          max by (actor) (rate(jobmill_attempt_duration_seconds_count{outcome="failed"}[10m]))
          > max by (actor) (rate(jobmill_attempt_duration_seconds_count{outcome="succeeded"}[10m]))
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Most attempts of {{ $labels.actor }} fail. `jobmill tasks list --actor {{ $labels.actor }}` shows why.

      - alert: JobmillDeadLetters
        expr: max by (queue) (jobmill_dead_letters) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The queue {{ $labels.queue }} has dead letters. `jobmill tasks list --state failed` shows why.

      - alert: JobmillFeedStale
        expr: max by (source) (jobmill_feed_staleness_seconds / jobmill_feed_interval_seconds) > 3
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The feed {{ $labels.source }} has not been read for three of its intervals.

      - alert: JobmillFeedFlagged
        expr: max by (source, problem) (jobmill_feed_problem) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The feed {{ $labels.source }} is flagged as {{ $labels.problem }}. `jobmill status` shows why.

      - alert: JobmillDeliveryBlocked
        expr: max by (target) (jobmill_target_blocked) == 1 unless max by (target) (jobmill_target_paused) == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The target {{ $labels.target }} is blocked. `jobmill delivery check --target {{ $labels.target }}` shows why.

      - alert: JobmillMirrorBehind
        expr: max(jobmill_mirror_lag_seconds) > 300 or max(jobmill_mirror_failing) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The MongoDB mirror is behind or failing. `jobmill status` shows why.

      - alert: JobmillMirrorRejections
        expr: max(jobmill_mirror_rejected_documents) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: MongoDB rejects some documents. `jobmill mirror sync` shows why.
