# The example that `landfall demo` runs. To start from it, copy this file into a new folder, and name that with --config.
# This is ordinary Quarkus config: ${VARIABLES}, environment overrides and "%profile" sections all work.
# Relative paths start from this folder.
landfall:
  # Give your copy a name of its own. It owns the table folders that it creates; no other pipeline writes to them.
  pipeline: metals-demo

  target:
    url: ./landing-zone
    max-rows-per-file: 1000000

  targets:       # more places to land; a route picks one with `target`
    lakehouse:
      type: delta
      url: ./lakehouse

  connections:
    warehouse:   # the demo's database; remove it from your copy
      url: jdbc:h2:./demo/warehouse
      username: demo
    drops:       # the demo's folder; or a Blob, ADLS or Lakehouse Files URL
      url: ./demo/incoming
    # erp:
    #   url: jdbc:postgresql://db:5432/erp   # or jdbc:sqlserver:, jdbc:mariadb:, jdbc:mysql:, jdbc:oracle:
    #   username: reader
    #   password: ${ERP_PASSWORD}            # or password-file, which is read again at each login
    #   max-concurrent: 4

  teams:
    # The URL of a Teams workflow. Failures are posted there, and still fail the run.
    webhook-url: ${TEAMS_WEBHOOK_URL:}
