# One run: every table at once, each in an exchange of its own, so that a failure stays with its table.
- route:
    id: run
    from:
      uri: direct:run
      steps:
        - split:
            simple: "${body.tables}"
            parallelProcessing: true
            executorService: threads
            aggregationStrategy: keepOriginal
            steps:
              - bean: {ref: passes, method: enlist}
              - to: direct:run-table

# The only route that handles errors. The others let them rise to here.
- route:
    id: run-table
    errorHandler:
      deadLetterChannel:
        deadLetterUri: direct:dead-letter
        # The dead-letter route sets the failure again, and it must stick.
        deadLetterHandleNewException: false
        retryWhileRef: mayRetry
        redeliveryPolicy:
          redeliveryDelay: 500
          useExponentialBackOff: true
          useCollisionAvoidance: true
          maximumRedeliveryDelay: 30000
          logNewException: false
    from:
      uri: direct:run-table
      steps:
        - to: direct:attempt

# One try at one table. A pass that finishes an interrupted one, or that leaves files, is followed by another.
- route:
    id: attempt
    from:
      uri: direct:attempt
      steps:
        - loop:
            doWhile: true
            simple: "${exchangeProperty.TableRun.wantsPass}"
            steps:
              - doTry:
                  steps:
                    - bean: {ref: passes, method: begin}
                    - bean: {ref: reseeds, method: consider}
                    # On a copy of the exchange, so that no step of the user's can cut this route short.
                    - enrich:
                        simple: "direct:table-${exchangeProperty.TableRun.route}"
                        aggregationStrategy: keepOriginal
                    - bean: {ref: passes, method: requireReceipt}
                  doFinally:
                    steps:
                      - bean: {ref: passes, method: end}
        - filter:
            simple: "${exchangeProperty.TableRun.waitsForFabric}"
            steps:
              - bean: {ref: passes, method: awaitFabric}
        - bean: {ref: passes, method: requireNoBadFiles}
