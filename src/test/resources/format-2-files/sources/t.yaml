- route:
    id: t
    from:
      uri: kamelet:file-drop
      parameters: {connection: db, keys: id, settle: 0}
      steps:
        - to: direct:land
