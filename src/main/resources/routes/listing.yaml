# Before a run: what the control tables list, and what wildcards match.
- route:
    id: read-control
    from:
      uri: direct:read-control
      steps:
        - bean: {ref: controlTables, method: select}
        - to: direct:sql
        - bean: {ref: controlTables, method: "keepRows(${body}, ${exchangeProperty.WorkItem})"}

- route:
    id: list-tables
    from:
      uri: direct:list-tables
      steps:
        - bean: {ref: tableLister, method: list}

- route:
    id: refuse-entry
    from:
      uri: direct:refuse-entry
      steps:
        - bean: {ref: controlTables, method: refuseEntry}

# After a row's table has landed, or its step has run. Landfall never goes by the value, so a failure here loses nothing.
- route:
    id: write-back
    from:
      uri: direct:write-back
      steps:
        - bean: {ref: controlTables, method: "writeBack(${exchangeProperty.WorkItem})"}
        - to: direct:sql
        - bean: {ref: controlTables, method: "requireWrittenBack(${body}, ${exchangeProperty.WorkItem})"}
