// CAP would listen on every interface.
const cds = require('@sap/cds');

cds.on('bootstrap', (app) => {
  const listenAnywhere = app.listen.bind(app);
  app.listen = (port, ready) => listenAnywhere(port, '127.0.0.1', ready);
});
