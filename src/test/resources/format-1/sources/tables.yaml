- route:
    id: plain
    from:
      uri: kamelet:jdbc-table
      parameters:
        connection: db
        tables:
          - {table: snapshot, reseedEpoch: one}
          - {table: append_only, appendOnly: true}
          - {table: half_done, types: {n: int}, parallelism: 1}
      steps:
        - to: direct:land
- route:
    id: incremental
    from:
      uri: kamelet:jdbc-table
      parameters: {connection: db, table: incremental, watermarkColumn: changed, reconcileEvery: 99999d}
      steps:
        - to: {uri: "kamelet:hash-columns", parameters: {columns: [email], salt: "${SALT}"}}
        - to: direct:land
