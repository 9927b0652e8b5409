# Every kind of source starts here: RouteReader points kamelet:jdbc-table and the other kinds at this template.
# It sends a lazy extract down the user's route: no row has been read at that point.
- routeTemplate:
    id: source-table
    parameters:
      - name: source
    from:
      uri: "direct:table-{{source}}"
      steps:
        - bean: {ref: sourceOpener, method: open}
        - choice:
            when:
              # Until a first file has shown the columns, there is no table to send.
              - method: {ref: sourceOpener, method: hasNoColumnsYet}
                steps:
                  - bean: {ref: workItems, method: passInput}
                  - bean: {ref: finisher, method: finishEmpty}
            otherwise:
              steps:
                # Camel's word for going on with the user's steps.
                - to: kamelet:sink
