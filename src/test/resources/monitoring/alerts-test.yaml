# For promtool test rules. The instance "well" must raise nothing, and "ill" everything.
rule_files:
  - ../../../../deploy/monitoring/alerts.yaml
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="rollcall", instance="well"}', values: 1x90}
      - {series: 'rollcall_journal_backlog_age_seconds{instance="well"}', values: 0x29 5 0x59}
      - {series: 'rollcall_exact{instance="well"}', values: 1x29 0 1x59}
      - {series: 'rollcall_degraded{instance="well"}', values: 0x90}
      - {series: 'rollcall_data_lost{instance="well"}', values: 0x90}
      - {series: 'rollcall_journal_bytes{instance="well"}', values: 55x90}
      - {series: 'rollcall_journal_limit_bytes{instance="well"}', values: 100x90}
      - {series: 'rollcall_journal_damage_total{instance="well"}', values: 0x90}
      - {series: 'rollcall_redis_seconds_bucket{instance="well", command="get", le="0.25"}', values: 0+999x90}
      - {series: 'rollcall_redis_seconds_count{instance="well", command="get"}', values: 0+1000x90}
      - {series: 'rollcall_events_accepted_total{instance="well"}', values: 0+1000x90}
      - {series: 'rollcall_events_rejected_total{instance="well"}', values: 0+10x90}
      - {series: 'rollcall_sdk_refusals_total{instance="well", sdk="segment", status="401"}', values: 0x19 1x70}
      - {series: 'rollcall_sdk_messages_total{instance="well", sdk="segment", outcome="accepted"}', values: 0+100x90}
      - {series: 'rollcall_sdk_messages_total{instance="well", sdk="segment", outcome="anonymous"}', values: 0+10x90}
      - {series: 'rollcall_http_problems_total{instance="well", status="429"}', values: 0+1x90}
      - {series: 'rollcall_http_problems_total{instance="well", status="500"}', values: 0x90}

      - {series: 'up{job="rollcall", instance="ill"}', values: 0x90}
      - {series: 'rollcall_journal_backlog_age_seconds{instance="ill"}', values: 0+60x90}
      - {series: 'rollcall_exact{instance="ill"}', values: 0x90}
      - {series: 'rollcall_degraded{instance="ill"}', values: 0x90}
      - {series: 'rollcall_data_lost{instance="ill"}', values: 0x59 1x30}
      - {series: 'rollcall_journal_bytes{instance="ill"}', values: 80x90}
      - {series: 'rollcall_journal_limit_bytes{instance="ill"}', values: 100x90}
      - {series: 'rollcall_journal_damage_total{instance="ill"}', values: 1x90}
      - {series: 'rollcall_redis_seconds_bucket{instance="ill", command="get", le="0.25"}', values: 0+900x90}
      - {series: 'rollcall_redis_seconds_count{instance="ill", command="get"}', values: 0+1000x90}
      - {series: 'rollcall_events_accepted_total{instance="ill"}', values: 0x90}
      - {series: 'rollcall_events_rejected_total{instance="ill"}', values: 0+10x90}
      - {series: 'rollcall_sdk_refusals_total{instance="ill", sdk="segment", status="401"}', values: 0+1x90}
      - {series: 'rollcall_sdk_messages_total{instance="ill", sdk="segment", outcome="accepted"}', values: 0+100x90}
      - {series: 'rollcall_sdk_messages_total{instance="ill", sdk="segment", outcome="anonymous"}', values: 0+900x90}
      - {series: 'rollcall_http_problems_total{instance="ill", status="429"}', values: 0+600x90}
      - {series: 'rollcall_http_problems_total{instance="ill", status="500"}', values: 0+1x90}
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{instance="ill"}', value: 11}]
      # Lost data takes the place of the alert for inexact counts.
      - expr: count by (alertname) (ALERTS{alertname=~"RollcallDataLost|RollcallCountsInexact"})
        eval_time: 70m
        exp_samples: [{labels: '{alertname="RollcallDataLost"}', value: 1}]
      # Damage is reported for an hour.
      - expr: ALERTS{alertname="RollcallJournalDamaged"}
        eval_time: 80m
        exp_samples: []

  # One job scrapes every pod. Rollcall's "gone" stops answering, and so does some other program.
  - interval: 1m
    input_series:
      - {series: 'up{job="pods", instance="well"}', values: 1x30}
      - {series: 'rollcall_exact{job="pods", instance="well"}', values: 1x30}
      - {series: 'up{job="pods", instance="gone"}', values: 1x9 0x20}
      - {series: 'rollcall_exact{job="pods", instance="gone"}', values: 1x9 stale}
      - {series: 'up{job="pods", instance="other"}', values: 1x9 0x20}
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="RollcallDown", alertstate="firing"})
        eval_time: 25m
        exp_samples: [{labels: '{instance="gone"}', value: 1}]

  # Each app has six hours of figures, and the same hours a week later. Only "fell" may raise the alert.
  - interval: 5m
    input_series:
      - {series: 'rollcall_active_users{app="fell", window="dau", instance="a"}', values: 1000x71 _x1944 690x71}
      - {series: 'rollcall_active_users{app="fell", window="yesterday", instance="a"}', values: 1000x71}
      - {series: 'rollcall_active_users{app="steady", window="dau", instance="a"}', values: 1000x71 _x1944 710x71}
      - {series: 'rollcall_active_users{app="steady", window="yesterday", instance="a"}', values: 1000x71}
      - {series: 'rollcall_active_users{app="tiny", window="dau", instance="a"}', values: 90x71 _x1944 10x71}
      - {series: 'rollcall_active_users{app="tiny", window="yesterday", instance="a"}', values: 90x71}
      - {series: 'rollcall_active_users{app="early", window="dau", instance="a"}', values: 400x71 _x1944 100x71}
      - {series: 'rollcall_active_users{app="early", window="yesterday", instance="a"}', values: 1000x71}
      - {series: 'rollcall_active_users{app="unreachable", window="dau", instance="a"}', values: 1000x71 _x1944 NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN}
      - {series: 'rollcall_active_users{app="unreachable", window="yesterday", instance="a"}', values: 1000x71}
      - {series: 'rollcall_active_users{app="fell", window="dau", instance="b"}', values: _x2016 NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN}
    promql_expr_test:
      - expr: count by (app) (ALERTS{alertname="RollcallDauFell", alertstate="firing"})
        eval_time: 7d2h
        exp_samples: [{labels: '{app="fell"}', value: 1}]
      # When the clocks change, one of the two days ends an hour before the other.
      - expr: ALERTS{alertname="RollcallDauFell", alertstate="firing"}
        eval_time: 7d1h5m
        exp_samples: []
