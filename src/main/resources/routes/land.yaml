# Lands the extract in the body: plan, split, read and stage, publish, finish. It leaves a receipt in the body.
- route:
    id: land
    from:
      uri: direct:land
      steps:
        - bean: {ref: workItems, method: passInput}
        - to: direct:prepare-table
        - bean: {ref: passPlanner, method: plan}
        - filter:
            method: {ref: comparer, method: isWanted}
            steps:
              - bean: {ref: comparer, method: readTarget}

        # Neither streaming nor stopOnException: both return while workers still run. A failed worker stops the others.
        - split:
            method: {ref: sliceWorkers, method: split}
            parallelProcessing: true
            executorService: threads
            steps:
              # Otherwise the loop's condition would not see its last step's result.
              - setExchangePattern: InOnly
              - bean: {ref: sliceWorkers, method: take}
              - loop:
                  doWhile: true
                  method: {ref: sliceWorkers, method: hasSlice}
                  steps:
                    # The target's ChangeWriter turns the changed rows into Parquet files.
                    - bean: {ref: sliceEncoder, method: readAndStage}
                    - bean: {ref: publisher, method: publish}
                    - bean: {ref: sliceWorkers, method: take}

        - bean: {ref: finisher, method: requireNoBadRows}
        - bean: {ref: overwriter, method: requireWholeSource}
        - filter:
            method: {ref: deleteFinder, method: isWanted}
            steps:
              - bean: {ref: deleteFinder, method: encodeVanishedKeys}
              - bean: {ref: publisher, method: publish}
        - bean: {ref: deleteFinder, method: refuseMassDelete}
        # The last slice, or a small table's only one, is committed here with the watermark.
        - bean: {ref: finisher, method: finish}

# What only some passes need: a guard on new columns, an overwrite or a reseed.
- route:
    id: prepare-table
    from:
      uri: direct:prepare-table
      steps:
        - filter:
            method: {ref: schemaGuard, method: isWanted}
            steps:
              - bean: {ref: schemaGuard, method: apply}
        - filter:
            method: {ref: overwriter, method: isWanted}
            steps:
              - bean: {ref: overwriter, method: prepare}
        - filter:
            method: {ref: reseeder, method: isDue}
            steps:
              - filter:
                  method: {ref: reseeder, method: needsDrop}
                  steps:
                    - bean: {ref: reseeder, method: testSource}
              # A Delta table keeps its old rows until the commit that replaces them.
              - bean: {ref: reseeder, method: drop}
