# Sends a lazy extract of a table, view or query down the user's route. No row has been read at that point.
- routeTemplate:
    id: jdbc-table
    parameters:
      - name: source
    from:
      uri: "direct:table-{{source}}"
      steps:
        - bean: {ref: passes, method: openTable}
        - to: kamelet:sink
