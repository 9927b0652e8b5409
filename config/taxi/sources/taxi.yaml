# Bronze: the tables that the control table lists, as they are, with readable names.
- route:
    id: taxi
    from:
      uri: kamelet:control-table
      parameters:
        connection: rides
        table: landing_control
        auditColumns: true
        # A watermark cannot see deletes. These tables are small enough to read whole each time.
        reconcileEvery: 0s
      steps:
        - to: {uri: "kamelet:rename-columns", parameters: {file: names.csv}}
        - to: direct:land

# Silver: every version of each driver, and one row for each trip.
- route:
    id: drivers
    from:
      uri: kamelet:curated-table
      parameters:
        sql: SELECT driver_id, trim(driver_name) AS driver_name, upper(licence) AS licence FROM raw.drivers
        after: taxi.raw.drivers
        target: silver
        keys: driver_id
        writeMode: history
      steps:
        - to: direct:land

- route:
    id: trips
    from:
      uri: kamelet:curated-table
      parameters:
        file: sql/trips.sql
        after: [taxi.raw.trip_headers, taxi.raw.trip_lines]
        target: silver
        keys: trip_id
      steps:
        - to: direct:land

# Gold: what a report reads.
- route:
    id: takings
    from:
      uri: kamelet:curated-table
      parameters:
        file: sql/takings.sql
        after: [drivers, trips]
        target: gold
        keys: [driver_id, pickup_date]
      steps:
        - to: direct:land
