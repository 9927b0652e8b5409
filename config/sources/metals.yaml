# Camel routes, each from a source to direct:land. `landfall discover CONNECTION` writes them for you.

# Incremental: reads rows changed since the last run. The key is the table's primary key.
- route:
    id: trades
    from:
      uri: kamelet:jdbc-table
      parameters:
        connection: warehouse
        table: dw.FactTrade
        watermarkColumn: ModifiedAt
        deletedFlag: Cancelled   # a flagged row is deleted from the mirror
        reconcileEvery: 1d       # a full pass now and then finds rows that were really deleted
        auditColumns: true
        schedule: 10s            # for `landfall serve`; without it, every 15 minutes
      steps:
        - to: direct:land

# The same trades as a Delta table, whose earlier versions stay readable.
- route:
    id: bronze
    from:
      uri: kamelet:jdbc-table
      parameters:
        connection: warehouse
        table: dw.FactTrade
        target: lakehouse
        watermarkColumn: ModifiedAt
        deletedFlag: Cancelled
        schedule: 10s
      steps:
        - to: direct:land

# Snapshots: without a watermark, every row is read and only the differences are sent.
# These tables have the ids dims.DimMetal, dims.DimCurrency and dims.DimCounterparty.
- route:
    id: dims
    from:
      uri: kamelet:jdbc-table
      parameters:
        connection: warehouse
        tables: [dw.DimMetal, dw.DimCurrency, dw.DimCounterparty]
        schedule: "* * * * *"
      steps:
        - to: direct:land

# Append-only: for a table that has no key. A step renames a column on the way.
- route:
    id: prices
    from:
      uri: kamelet:jdbc-table
      parameters:
        connection: warehouse
        table: dw.PriceTick
        appendOnly: true
        watermarkColumn: QuotedAt
        schedule: 30s
      steps:
        - to:
            uri: kamelet:rename-columns
            parameters:
              columns: {Price: PriceUsd}
        - to: direct:land

# Files: each new or changed one lands once. Every export repeats earlier records, and a shipment's newest wins.
- route:
    id: shipments
    from:
      uri: kamelet:file-drop
      parameters:
        connection: drops
        include: shipping-log-*.json
        recordsPath: events
        keys: [ShipmentId]
        types: {ShipmentId: string}
        watermarkColumn: LogTimestamp
        auditColumns: true
        schedule: on-arrival
      steps:
        - to: direct:land
