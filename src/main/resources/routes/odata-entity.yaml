# Sends a lazy extract of an entity set down the user's route. Only $metadata has been read at that point.
- routeTemplate:
    id: odata-entity
    parameters:
      - name: source
    from:
      uri: "direct:table-{{source}}"
      steps:
        - bean: {ref: passes, method: openTable}
        - to: kamelet:sink
