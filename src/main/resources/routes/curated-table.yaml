# One try at a curated table. It waits and is skipped as a step is, and lands as a table does.
- route:
    id: curate-table
    from:
      uri: direct:curate-table
      steps:
        - doTry:
            steps:
              - setBody: {exchangeProperty: WorkItem}
              - bean: {ref: stepPlanner, method: requireInputs}
              - choice:
                  when:
                    - method: {ref: stepPlanner, method: onlyChecks}
                      steps:
                        - filter:
                            method: {ref: curator, method: canTry}
                            steps:
                              - bean: {ref: curator, method: trial}
                              - to: direct:load-table
                  otherwise:
                    steps:
                      - to: direct:run-if-due
            doFinally:
              steps:
                - bean: {ref: turns, method: end}
        - filter:
            method: {ref: tableChecker, method: "isOutstanding(${exchangeProperty.WorkItem})"}
            steps:
              - bean: {ref: tableChecker, method: "check(${exchangeProperty.WorkItem})"}

- route:
    id: load-curated
    from:
      uri: direct:load-curated
      steps:
        - bean: {ref: stepRunner, method: refreshEndpoint}
        - bean: {ref: curator, method: load}
        - to: direct:load-table

# Sends the result of the SELECT down the user's route.
- routeTemplate:
    id: curated-table
    parameters:
      - name: source
    from:
      uri: "direct:table-{{source}}"
      steps:
        - bean: {ref: curator, method: "open(${exchangeProperty.WorkItem})"}
        - to: kamelet:sink
