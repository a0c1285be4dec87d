# Prometheus rules for the sweeper's metrics, scraped as the job `verifield`. docs/runbook.md has a row for each.
groups:
  - name: verifield
    rules:
      - alert: SweeperDown
        expr: absent(up{job="verifield"} == 1)
        for: 2m
        labels: {severity: page}
        annotations: {summary: "No sweeper answers, so lost work isn't recovered and no ending is announced."}
      - alert: RedisDown
        expr: verifield_redis_up == 0
        for: 2m
        labels: {severity: page}
        annotations: {summary: "Redis doesn't answer, so no work runs."}
      - alert: PoolHasNoWorker
        expr: verifield_workers == 0 and verifield_queue_depth > 0
        for: 2m
        labels: {severity: page}
        annotations: {summary: "Work waits for the {{ $labels.pool }} pool, which has no worker."}
      - alert: QueueIsOld
        expr: verifield_queue_oldest_seconds > 900
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Work has waited over 15 minutes for the {{ $labels.pool }} pool."}
      - alert: WorkIsDeferred
        expr: >-
          sum by (stage) (rate(verifield_work_total{outcome="deferred"}[5m])) > 0
          and sum by (stage) (rate(verifield_work_total{outcome="done"}[5m])) == 0
        for: 5m
        labels: {severity: page}
        annotations: {summary: "The {{ $labels.stage }} stage gets nothing done: a service that it needs is down."}
      - alert: WorkersKeepDying
        expr: increase(verifield_leases_expired_total[30m]) > 20
        labels: {severity: warning}
        annotations: {summary: "Workers keep falling silent with work in hand."}
      - alert: JobsFail
        expr: >-
          sum(increase(verifield_jobs_total{status="failed"}[30m])) > 5
          and sum(rate(verifield_jobs_total{status="failed"}[30m])) / sum(rate(verifield_jobs_total[30m])) > 0.05
        labels: {severity: warning}
        annotations: {summary: "Over 5% of jobs fail."}
      - alert: QuestionsGoUnanswered
        expr: increase(verifield_jobs_unanswered_total[15m]) > 0
        labels: {severity: warning}
        annotations: {summary: "Jobs end without the model's answers."}
      - alert: FlaggedShareIsHigh
        expr: rate(verifield_blocks_flagged_total[1h]) / rate(verifield_blocks_total[1h]) > 0.25
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "Over a quarter of all blocks need review."}
      - alert: SpendingNearCap
        expr: verifield_spent_today_usd > 0.8 * verifield_daily_cap_usd
        labels: {severity: warning}
        annotations: {summary: "Over 80% of today's spending cap is used."}
      - alert: DeadLetters
        expr: increase(verifield_dead_letters_total[15m]) > 0
        labels: {severity: warning}
        annotations: {summary: "A producer refused a message or an object."}
      - alert: WebhookFails
        expr: increase(verifield_webhook_failures_total[10m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The webhook doesn't take events. They are kept until it does."}
