# Steps for users' routes. Each wraps the extract; its options were read at load, and are found again by id.
- routeTemplate:
    id: rename-columns
    parameters:
      - name: step
    from:
      uri: kamelet:source
      steps:
        - bean: {ref: "step-{{step}}", method: apply}

- routeTemplate:
    id: drop-columns
    parameters:
      - name: step
    from:
      uri: kamelet:source
      steps:
        - bean: {ref: "step-{{step}}", method: apply}

- routeTemplate:
    id: hash-columns
    parameters:
      - name: step
    from:
      uri: kamelet:source
      steps:
        - bean: {ref: "step-{{step}}", method: apply}
