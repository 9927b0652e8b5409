# One try at a sql-step or a fabric-job. Each waits only for its own inputs, so steps run side by side where they can.
- route:
    id: attempt-step
    from:
      uri: direct:attempt-step
      steps:
        - bean: {ref: tasks, method: awaitInputs}
        - bean: {ref: tasks, method: plan}
        - filter:
            simple: "${exchangeProperty.Errand.due}"
            steps:
              - bean: {ref: tasks, method: awaitFabric}
              - enrich:
                  simple: "direct:table-${exchangeProperty.Errand.route}"
                  aggregationStrategy: keepOriginal
              - bean: {ref: tasks, method: remember}
