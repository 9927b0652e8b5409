# Sends a lazy extract of a Data Lake table down the user's route. Only its columns have been asked for at that point.
- routeTemplate:
    id: compass-table
    parameters:
      - name: source
    from:
      uri: "direct:table-{{source}}"
      steps:
        - bean: {ref: passes, method: openTable}
        - to: kamelet:sink
