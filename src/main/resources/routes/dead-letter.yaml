# Notes a failure for Teams, then fails the exchange with the original cause.
- route:
    id: dead-letter
    from:
      uri: direct:dead-letter
      steps:
        - bean: {ref: alerts, method: note}
        - bean: {ref: alerts, method: failAgain}

# One card for all the news there is: failures, recoveries and reminders. Sent every few seconds, and at a run's end.
- route:
    id: announce
    from:
      uri: direct:announce
      steps:
        - bean: {ref: alerts, method: prepare}
        - to: direct:teams
        - bean: {ref: alerts, method: conclude}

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
