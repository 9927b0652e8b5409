# Sends a lazy extract of an object down the user's route. It has only been described at that point.
- routeTemplate:
    id: salesforce-object
    parameters:
      - name: source
    from:
      uri: "direct:table-{{source}}"
      steps:
        - bean: {ref: passes, method: openTable}
        - to: kamelet:sink
