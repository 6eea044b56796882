# Prometheus rules.
groups:
  - name: rollcall
    rules:
      - alert: RollcallDown
        # A target is Rollcall if its job is named so, or if it has given Rollcall's metrics in the last day.
        expr: >-
          up{job=~".*rollcall.*"} == 0
          or (up == 0 and on (job, instance) last_over_time(rollcall_exact[1d]))
          or absent(rollcall_exact)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ or $labels.instance `Rollcall` }} does not answer"
          description: Keep its volume. Its journal may hold events that Redis lacks.

      - alert: RollcallDegraded
        expr: rollcall_journal_backlog_age_seconds > 60
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot write to Redis"
          description: Events go to its journal, and other writes get 503. /q/health/ready gives the reason.

      - alert: RollcallDataLost
        expr: rollcall_data_lost == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has found that Redis lost data for good"
          description: /q/health/ready gives the cause. Restore or send again what is missing, then DELETE /v1/data-loss.

      - alert: RollcallCountsInexact
        expr: rollcall_exact == 0 and rollcall_degraded == 0 unless rollcall_data_lost == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} reaches Redis, but cannot call its counts exact"
          description: Another instance has a backlog or is silent. GET /v1/instances names it.

      # The journal drops stored events once it is half full, so only a backlog takes it further.
      - alert: RollcallJournalFilling
        expr: rollcall_journal_bytes / rollcall_journal_limit_bytes > 0.75
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The journal of {{ $labels.instance }} is over three quarters full"
          description: When it is full, events get 503. Bring Redis back, or raise ROLLCALL_JOURNAL_SIZE.

      # Damage is mostly met at the start, before the first scrape, where increase() would miss it.
      - alert: RollcallJournalDamaged
        expr: rollcall_journal_damage_total > 0 unless rollcall_journal_damage_total == rollcall_journal_damage_total offset 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} could not read a part of its journal"
          description: Its log names the file. Check the disk.

      - alert: RollcallRedisSlow
        expr: |
          sum without (command, le) (rate(rollcall_redis_seconds_bucket{le="0.25"}[5m]))
            / sum without (command) (rate(rollcall_redis_seconds_count[5m])) < 0.99
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Over 1% of the Redis calls of {{ $labels.instance }} take more than 250 ms"
          description: Look at Redis's CPU and SLOWLOG, and at the network.

      - alert: RollcallRejectingEvents
        expr: |
          rate(rollcall_events_rejected_total[10m])
            / (rate(rollcall_events_rejected_total[10m]) + rate(rollcall_events_accepted_total[10m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} rejects over 5% of its events"
          description: A client sends bad input. The answers that it gets name the cause.

      # An SDK drops the batch, and mostly tells nobody.
      - alert: RollcallSdkRefused
        expr: increase(rollcall_sdk_refusals_total{status!~"408|429|5.."}[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps answering {{ $labels.status }} to a {{ $labels.sdk }} SDK"
          description: Those events are lost. The log names the cause.

      - alert: RollcallSdkSkipping
        expr: |
          sum without (outcome) (rate(rollcall_sdk_messages_total{outcome=~"anonymous|no_user"}[10m]))
            > sum without (outcome) (rate(rollcall_sdk_messages_total{outcome="accepted"}[10m]))
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} skips most events of a {{ $labels.sdk }} SDK, which name no user"
          description: The log names the app. Give the SDK a user's id, or set countAnonymous.

      - alert: RollcallOverloaded
        expr: rate(rollcall_http_problems_total{status="429"}[5m]) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps answering 429"
          description: A queue is full. Add instances, or Redis masters if Redis is the one that is busy.

      - alert: RollcallFailing
        expr: increase(rollcall_http_problems_total{status="500"}[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} answered 500"
          description: No input should cause that. Its log has the cause.

      # Today so far, against the same time a week ago. The first hours of a day are too few to judge by, so it waits
      # until that day had half the users of the day before it, and at least 100.
      - alert: RollcallDauFell
        expr: |
          max by (app) (rollcall_active_users{window="dau"})
            < 0.7 * max by (app) (rollcall_active_users{window="dau"} offset 1w)
          and max by (app) (rollcall_active_users{window="dau"} offset 1w)
            >= clamp_min(0.5 * max by (app) (rollcall_active_users{window="yesterday"} offset 1w), 100)
        for: 90m
        labels: {severity: warning}
        annotations:
          summary: "App {{ $labels.app }} has over 30% fewer users today than at this time a week ago"
          description: See whether its clients still send events, and whether the product works.
