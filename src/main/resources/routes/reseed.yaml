# Drops the table if that is due, but only once its source is known to work. The landing that follows rebuilds it.
- route:
    id: reseed
    from:
      uri: direct:reseed
      steps:
        - filter:
            method: {ref: reseeds, method: isDue}
            steps:
              - bean: {ref: reseeds, method: testSource}
              - bean: {ref: reseeds, method: drop}
