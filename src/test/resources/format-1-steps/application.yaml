landfall:
  pipeline: test
  target: {url: ./zone}
  connections:
    db: {url: ./in}
    gold: {url: "jdbc:h2:mem:gold;IFEXISTS=FALSE"}
