groups:
  - name: landfall
    rules:
      - alert: LandfallAbsent
        expr: absent(landfall_config_ok)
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
      - alert: LandfallRoutesRefused
        expr: landfall_config_ok == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: A change of the routes was refused. The pod would not start with it.}
