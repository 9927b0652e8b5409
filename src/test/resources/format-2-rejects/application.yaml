landfall:
  pipeline: format-2-rejects
  admin-token: only-for-this-fixture
  target: {url: ./zone}
  connections:
    db: {url: ./in}
