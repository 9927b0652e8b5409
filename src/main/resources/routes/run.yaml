# One run: every table and step in an exchange of its own, so that a failure stays where it is.
- route:
    id: run
    from:
      uri: direct:run
      steps:
        - split:
            simple: "${body.items}"
            parallelProcessing: true
            executorService: dispatcher
            aggregationStrategy: keepOriginal
            steps:
              # Sets the exchange properties WorkItem, WorkRoute and UserRoute.
              - bean: {ref: workItems, method: attach}
              - to: direct:work-item

# The only route that handles errors. The others let them rise to here.
- route:
    id: work-item
    errorHandler:
      deadLetterChannel:
        deadLetterUri: direct:dead-letter
        # The dead-letter route sets the failure again, and it must stick.
        deadLetterHandleNewException: false
        retryWhileRef: mayRetry
        redeliveryPolicy:
          asyncDelayedRedelivery: true
          redeliveryDelay: 500
          useExponentialBackOff: true
          useCollisionAvoidance: true
          maximumRedeliveryDelay: 30000
          logNewException: false
    from:
      uri: direct:work-item
      steps:
        - to: direct:try

# Waiting for a turn holds no thread, so their number does not grow with the tables.
- route:
    id: try
    from:
      uri: direct:try
      steps:
        - bean: {ref: turns, method: await}
        - threads: {executorService: threads}
        - bean: {ref: turns, method: begin}
        # The work item names its route: load-table, curate-table or run-step, for example.
        - toD:
            uri: "direct:${exchangeProperty.WorkRoute}"
            allowOptimisedComponents: false
