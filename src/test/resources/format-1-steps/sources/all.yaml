- route:
    id: t
    from:
      uri: kamelet:file-drop
      parameters: {connection: db, appendOnly: true, settle: 0, archive: kept}
      steps:
        - to: direct:land
- route:
    id: a
    from:
      uri: kamelet:sql-step
      parameters: {connection: gold, file: a.sql, after: t}
