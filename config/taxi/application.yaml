# The taxi example: ./landfall run --config config/taxi
landfall:
  pipeline: taxi
  target:
    url: ./landing-zone
  connections:
    rides:
      # An H2 database that fills itself. For PostgreSQL, run source.sql there and set the three variables.
      url: ${TAXI_URL:jdbc:h2:./data/rides;IFEXISTS=FALSE;DATABASE_TO_LOWER=TRUE;INIT=RUNSCRIPT FROM 'classpath:example/taxi/source.sql'}
      username: ${TAXI_USER:taxi}
      password: ${TAXI_PASSWORD:}
  audit:
    connection: rides
