# One try at a step, once its own inputs have ended. Steps run side by side where they can.
- route:
    id: run-step
    from:
      uri: direct:run-step
      steps:
        - bean: {ref: stepPlanner, method: requireInputs}
        - choice:
            when:
              - method: {ref: stepPlanner, method: onlyChecks}
                steps:
                  - bean: {ref: stepChecker, method: check}
              # Otherwise only its write-back is being tried again.
              - method: {ref: stepPlanner, method: isPending}
                steps:
                  - to: direct:run-if-due
        - filter:
            method: {ref: controlTables, method: "writesBack(${exchangeProperty.WorkItem})"}
            steps:
              - to: direct:write-back

# For steps and curated tables alike.
- route:
    id: run-if-due
    from:
      uri: direct:run-if-due
      steps:
        - bean: {ref: stepPlanner, method: plan}
        - filter:
            method: {ref: stepPlanner, method: isDue}
            steps:
              - doTry:
                  steps:
                    - bean: {ref: stepPlanner, method: claim}
                    # Again, since another process may just have done it.
                    - bean: {ref: stepPlanner, method: plan}
                    - filter:
                        method: {ref: stepPlanner, method: isDue}
                        steps:
                          - bean: {ref: stepRunner, method: awaitTarget}
                          # On a copy of the exchange, so that none of the user's steps can cut this route short.
                          - enrich:
                              simple: "direct:${exchangeProperty.StepRoute}"
                              aggregationStrategy: keepOriginal
                          - bean: {ref: stepPlanner, method: record}
                  doFinally:
                    steps:
                      - bean: {ref: stepPlanner, method: "release(${exchangeProperty.WorkItem})"}
