# Runs a step's file. The user's own steps, if there are any, follow its success.
- routeTemplate:
    id: sql-step
    parameters:
      - name: source
    from:
      uri: "direct:table-{{source}}"
      steps:
        - bean: {ref: tasks, method: refreshEndpoint}
        - bean: {ref: tasks, method: script}
        - to: direct:sql
        - to: kamelet:sink
