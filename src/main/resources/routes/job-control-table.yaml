# Runs what one row names. The user's own steps, if there are any, follow its success.
- routeTemplate:
    id: job-control-table
    parameters:
      - name: source
    from:
      uri: "direct:table-{{source}}"
      steps:
        - choice:
            when:
              - method: {ref: stepRunner, method: isJob}
                steps:
                  - bean: {ref: stepRunner, method: runJob}
            otherwise:
              steps:
                - bean: {ref: stepRunner, method: refreshEndpoint}
                - bean: {ref: stepRunner, method: statements}
                - to: direct:sql
        - to: kamelet:sink
