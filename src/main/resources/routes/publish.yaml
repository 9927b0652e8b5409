# Commits whatever has been staged and is next in order, then shows it to Fabric.
- route:
    id: publish
    from:
      uri: direct:publish
      steps:
        - bean: {ref: passes, method: publish}
