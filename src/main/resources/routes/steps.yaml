# Steps for users' routes. Each wraps the extract; its options were read at load, and are found again by id.
- routeTemplate:
    id: rename-columns
    parameters:
      - name: step
    from:
      uri: kamelet:source
      steps:
        - process: {ref: "step-{{step}}"}

- routeTemplate:
    id: drop-columns
    parameters:
      - name: step
    from:
      uri: kamelet:source
      steps:
        - process: {ref: "step-{{step}}"}

- routeTemplate:
    id: hash-columns
    parameters:
      - name: step
    from:
      uri: kamelet:source
      steps:
        - process: {ref: "step-{{step}}"}

- routeTemplate:
    id: filter-rows
    parameters:
      - name: step
    from:
      uri: kamelet:source
      steps:
        - process: {ref: "step-{{step}}"}

- routeTemplate:
    id: add-columns
    parameters:
      - name: step
    from:
      uri: kamelet:source
      steps:
        - process: {ref: "step-{{step}}"}

- routeTemplate:
    id: each-row
    parameters:
      - name: step
    from:
      uri: kamelet:source
      steps:
        - process: {ref: "step-{{step}}"}
