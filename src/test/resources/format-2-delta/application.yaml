landfall:
  pipeline: format-2-delta
  target: {type: delta, url: ./zone}
  connections:
    db: {url: "jdbc:h2:mem:format-2-delta", username: sa}
