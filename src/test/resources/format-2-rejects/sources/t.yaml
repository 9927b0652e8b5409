- route:
    id: t
    from:
      uri: kamelet:file-drop
      parameters: {connection: db, writeMode: append, settle: 0, types: {n: int}, onBadRow: quarantine, checks: [{minRows: 1}]}
      steps: [to: "direct:land"]
