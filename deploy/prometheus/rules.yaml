groups:
  - name: landfall
    rules:
      - alert: LandfallAbsent
        expr: absent(landfall_config_ok{namespace="landfall"})
        for: 10m
        labels: {severity: critical}
        annotations: {summary: No Landfall service is being scraped.}
      - alert: LandfallTableFailing
        expr: landfall_failing == 1
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.table }} is failing. Its status page has the error."}
      - alert: LandfallTableStale
        expr: landfall_stale == 1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.table }} has not landed for longer than its staleAfter."}
      - alert: LandfallFabricError
        expr: landfall_fabric_error == 1
        for: 10m
        labels: {severity: critical}
        annotations: {summary: "Fabric reports an error for {{ $labels.table }}."}
      - alert: LandfallFabricBehind
        expr: landfall_fabric_lag_seconds > 600
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Fabric has not taken the latest files of {{ $labels.table }}."}
      - alert: LandfallFabricUnknown
        expr: landfall_fabric_status_ok == 0
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "Fabric's API cannot be asked, so its errors go unseen. Run landfall check."}
      # A process that is killed for memory can post nothing itself. This metric is kube-state-metrics'.
      - alert: LandfallRestarting
        expr: increase(kube_pod_container_status_restarts_total{container="landfall"}[1h]) > 2
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.pod }} keeps restarting."}
      - alert: LandfallRoutesRefused
        expr: landfall_config_ok == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: A change of the routes was refused. The pod would not start with it.}
