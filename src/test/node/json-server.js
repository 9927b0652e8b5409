// json-server over the JSON file that is named, on a free port of loopback.
const jsonServer = require('json-server');

const server = jsonServer.create().use(jsonServer.router(process.argv[2])).listen(0, '127.0.0.1', () =>
  console.log(`listening on http://127.0.0.1:${server.address().port}`));
