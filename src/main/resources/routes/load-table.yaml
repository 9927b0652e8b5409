# One try at one table. A pass that finishes an interrupted one, or that leaves files, is followed by another.
- route:
    id: load-table
    from:
      uri: direct:load-table
      steps:
        - doTry:
            steps:
              - loop:
                  doWhile: true
                  method: {ref: workItems, method: needsPass}
                  steps:
                    - bean: {ref: reseeder, method: decide}
                    # source-table, the user's steps, then land. On a copy of the exchange, so that no step can cut this route short.
                    - enrich:
                        simple: "direct:table-${exchangeProperty.UserRoute}"
                        aggregationStrategy: keepOriginal
                    - bean: {ref: finisher, method: requireReceipt}
              - filter:
                  method: {ref: tableChecker, method: "isComparisonDue(${exchangeProperty.WorkItem})"}
                  steps:
                    - bean: {ref: tableChecker, method: "beginComparison(${exchangeProperty.WorkItem})"}
                    - enrich:
                        simple: "direct:table-${exchangeProperty.UserRoute}"
                        aggregationStrategy: keepOriginal
                    - bean: {ref: finisher, method: requireReceipt}
            doFinally:
              steps:
                - bean: {ref: turns, method: end}
        - bean: {ref: archiver, method: archive}
        - bean: {ref: targetWaiter, method: await}
        - filter:
            method: {ref: tableChecker, method: "isWanted(${exchangeProperty.WorkItem})"}
            steps:
              - bean: {ref: tableChecker, method: "check(${exchangeProperty.WorkItem})"}
        - filter:
            method: {ref: controlTables, method: "writesBack(${exchangeProperty.WorkItem})"}
            steps:
              - enrich:
                  constant: direct:write-back
                  aggregationStrategy: keepOriginal
        - bean: {ref: finisher, method: requireNoBadFiles}

- route:
    id: maintain-table
    from:
      uri: direct:maintain-table
      steps:
        - doTry:
            steps:
              - bean: {ref: maintainer, method: maintain}
            doFinally:
              steps:
                - bean: {ref: turns, method: end}
