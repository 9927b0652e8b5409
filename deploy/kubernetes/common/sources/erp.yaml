- route:
    id: trades
    from:
      uri: kamelet:jdbc-table
      parameters:
        connection: erp
        table: dw.FactTrade
        watermarkColumn: ModifiedAt
        schedule: 15m
      steps:
        - to: direct:land
