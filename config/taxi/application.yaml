# The taxi example: give this folder to `landfall run` as --config.
landfall:
  pipeline: taxi
  target: {type: delta, url: ./data/bronze}
  targets:
    silver: {type: delta, url: ./data/silver}
    gold: {type: delta, url: ./data/gold}
  connections:
    rides:
      # An H2 database that fills itself. For PostgreSQL, run source.sql there and set the three variables.
      url: ${TAXI_URL:jdbc:h2:./data/rides;IFEXISTS=FALSE;DATABASE_TO_LOWER=TRUE;INIT=RUNSCRIPT FROM 'classpath:example/taxi/source.sql'}
      username: ${TAXI_USER:taxi}
      password: ${TAXI_PASSWORD:}
  audit:
    connection: rides
