# Runs the statements of the batch in the body in one transaction, and leaves the batch there with its results.
- route:
    id: sql
    from:
      uri: direct:sql
      steps:
        - doTry:
            steps:
              - bean: {ref: statements, method: begin}
              - split:
                  simple: "${body.calls}"
                  stopOnException: true
                  steps:
                    - to: direct:statement
              - bean: {ref: statements, method: commit}
            doFinally:
              steps:
                - bean: {ref: statements, method: end}

- route:
    id: statement
    from:
      uri: direct:statement
      steps:
        - doTry:
            steps:
              # The text and the connection travel in headers, where Camel leaves them as they are.
              - bean: {ref: statements, method: prepare}
              - choice:
                  when:
                    - method: {ref: statements, method: givesSeveralResults}
                      steps:
                        - bean: {ref: statements, method: runToEnd}
                  otherwise:
                    steps:
                      - to:
                          uri: landfall-sql:statement
                          parameters:
                            prepareStatementStrategy: "#byPosition"
                            # Any count keeps Camel from asking the database for it, which not every one can answer.
                            parametersCount: 1
                            fetchSize: 1000
              - bean: {ref: statements, method: collect}
            doCatch:
              - exception: [java.lang.Exception]
                steps:
                  - bean: {ref: statements, method: explain}
