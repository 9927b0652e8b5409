- route:
    id: t
    from:
      uri: kamelet:jdbc-table
      parameters:
        connection: db
        tables:
          - {table: marked, deletionVectors: true}
          - {table: versioned, writeMode: history, watermarkColumn: at}
          - {table: replaced, writeMode: overwrite}
      steps:
        - to: direct:land
