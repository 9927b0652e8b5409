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
            method: {ref: passes, method: compares}
            steps:
              - bean: {ref: passes, method: readMirror}
        # Neither streaming nor stopOnException: both return while lanes still run. A failed lane stops the others.
        - split:
            method: {ref: passes, method: lanes}
            parallelProcessing: true
            executorService: threads
            steps:
              - loop:
                  doWhile: true
                  method: {ref: passes, method: takeSlice}
                  steps:
                    - bean: {ref: passes, method: stageSlice}
                    - to: direct:publish
        - filter:
            method: {ref: passes, method: findsDeletes}
            steps:
              - bean: {ref: passes, method: stageVanished}
        - bean: {ref: passes, method: conclude}
        - to: direct:publish
        - bean: {ref: passes, method: receipt}
