# Tells Teams, then fails the exchange with the original cause, whatever became of the card.
- route:
    id: dead-letter
    from:
      uri: direct:dead-letter
      steps:
        - bean: {ref: alerts, method: prepare}
        - to: direct:teams
        - bean: {ref: alerts, method: failAgain}

# Posts the card that is due, if any. Never fails.
- route:
    id: teams
    from:
      uri: direct:teams
      steps:
        - loop:
            doWhile: true
            simple: "${exchangeProperty.Delivery?.due} == true"
            steps:
              - delay:
                  simple: "${exchangeProperty.Delivery.waitMillis}"
                  asyncDelayed: false
              - doTry:
                  steps:
                    - bean: {ref: alerts, method: address}
                    # toD, so that a run that posts nothing never pays for setting up TLS.
                    - toD:
                        allowOptimisedComponents: false
                        # The real address is a secret, and travels in a header.
                        uri: http://teams.invalid
                        parameters:
                          httpMethod: POST
                          throwExceptionOnFailure: false
                          automaticRetriesDisabled: true
                          # Java's proxy and trust store settings.
                          useSystemProperties: true
                          connectTimeout: 10000
                          responseTimeout: 10000
                    - bean: {ref: alerts, method: answered}
                  doCatch:
                    - exception: [java.lang.Exception]
                      steps:
                        - bean: {ref: alerts, method: broke}
