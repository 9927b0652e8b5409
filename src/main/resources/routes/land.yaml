# Lands the extract in the body, and leaves a receipt there.
- route:
    id: land
    from:
      uri: direct:land
      steps:
        - to: direct:reseed
        - bean: {ref: passes, method: awaitAdmission}
        - bean: {ref: passes, method: plan}
        - filter:
            simple: "${body.compares}"
            steps:
              - bean: {ref: passes, method: readMirror}
        # Neither streaming nor stopOnException: both return while lanes still run. A failed lane stops the others.
        - split:
            simple: "${body.lanes}"
            parallelProcessing: true
            executorService: threads
            steps:
              - loop:
                  doWhile: true
                  simple: "${body.takeSlice}"
                  steps:
                    - bean: {ref: passes, method: stageSlice}
                    - to: direct:publish
        - filter:
            simple: "${body.findsDeletes}"
            steps:
              - bean: {ref: passes, method: stageVanished}
        - bean: {ref: passes, method: conclude}
        - to: direct:publish
        - bean: {ref: passes, method: receipt}
