landfall:
  pipeline: format-2-files
  target: {url: ./zone}
  connections:
    db: {url: ./in}
