- route:
    id: taxi
    from:
      uri: kamelet:control-table
      parameters:
        connection: rides
        table: landing_control
        auditColumns: true
      steps:
        - to: {uri: "kamelet:rename-columns", parameters: {file: names.csv}}
        - to: direct:land

- route:
    id: drivers
    from:
      uri: kamelet:sql-step
      parameters: {file: sql/drivers.sql, after: taxi.raw.drivers}

- route:
    id: trips
    from:
      uri: kamelet:sql-step
      parameters: {file: sql/trips.sql, after: taxi.raw.trip_headers}

- route:
    id: charges
    from:
      uri: kamelet:sql-step
      parameters: {file: sql/charges.sql, after: taxi.raw.trip_lines}

- route:
    id: takings
    from:
      uri: kamelet:sql-step
      parameters: {file: sql/takings.sql, after: [drivers, trips, charges]}
