# Sample Prometheus rules for `tensite serve`, scraped as the job "tensite". Set the thresholds to your own service.
groups:
  - name: tensite
    rules:
      - alert: TensiteDown
        expr: up{job="tensite"} == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} does not answer scrapes"

      - alert: TensiteNotReady
        expr: tensite_server_ready == 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} fails its readiness check; its status page says why"

      - alert: TensiteRequestsFailing
        expr: |
          sum by (instance, model) (rate(tensite_requests_total{code=~"5.."}[5m]))
            / sum by (instance, model) (rate(tensite_requests_total[5m])) > 0.01
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests for {{ $labels.model }} are refused, time out or fail"

      - alert: TensiteSlow
        expr: histogram_quantile(0.99, sum by (instance, model, le) (rate(tensite_request_duration_seconds_bucket[5m]))) > 1
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "The p99 of {{ $labels.model }} is {{ $value | humanizeDuration }}"

      - alert: TensiteModelBroken
        expr: tensite_model_broken == 1
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "The file of {{ $labels.model }} version {{ $labels.version }} does not load"

      # The CPU answers for a device that is out, so callers see only slower answers.
      - alert: TensiteDeviceOut
        expr: tensite_site_health{state="degraded"} == 1
        for: 2m
        labels: {severity: ticket}
        annotations:
          summary: "Site {{ $labels.site }} is out"

      - alert: TensiteRestartNeeded
        expr: tensite_site_restart_needed == 1
        labels: {severity: ticket}
        annotations:
          summary: "Only a new process can use site {{ $labels.site }} again"

      - alert: TensiteDeopted
        expr: tensite_deopts_active > 0
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "Programs are barred from site {{ $labels.site }} for {{ $labels.reason }}"
