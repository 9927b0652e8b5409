# Sends the files that are due down the user's route. Until a first file has shown the columns, there is no table to send.
- routeTemplate:
    id: file-drop
    parameters:
      - name: source
    from:
      uri: "direct:table-{{source}}"
      steps:
        - bean: {ref: passes, method: openTable}
        - choice:
            when:
              - simple: "${body.schema.columns.size} == 0"
                steps:
                  - bean: {ref: passes, method: findNothingYet}
            otherwise:
              steps:
                - to: kamelet:sink
