const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { json } = require('node:stream/consumers');
const { readPersons, root } = require('../core');

const FILES = {
  '/': ['ui/index.html', 'text/html'],
  '/table.mjs': ['ui/table.mjs', 'text/javascript'],
  '/swagger.json': ['api/swagger.json', 'application/json'],
};

// The routes are loaded for each request, so that an edit is served with no restart.
function routes() {
  delete require.cache[require.resolve('./routes/persons')];
  return require('./routes/persons');
}

async function route(request, pathname, store) {
  switch (`${request.method} ${pathname}`) {
    case 'GET /health':
      return { status: 200, body: { ok: true, persons: routes().list(store).body.length } };
    case 'GET /persons':
      return routes().list(store);
    case 'POST /persons': {
      const body = await json(request).catch(() => null);
      return body ? routes().create(store, body) : { status: 400, body: { error: 'the body must be a JSON object' } };
    }
    default:
      return { status: 404, body: { error: 'not found' } };
  }
}

// createServer serves the records that seed returns, then those that were posted.
function createServer(seed) {
  const posted = [];
  const store = { all: () => [...seed(), ...posted], add: (person) => posted.push(person) };

  return http.createServer(async (request, response) => {
    const send = (status, type, text) => response.writeHead(status, { 'content-type': `${type}; charset=utf-8` }).end(text);
    try {
      const [pathname] = request.url.split('?');
      if (Object.hasOwn(FILES, pathname)) {
        const [file, type] = FILES[pathname];
        send(200, type, fs.readFileSync(path.join(root, file)));
      } else {
        const { status, body } = await route(request, pathname, store);
        send(status, 'application/json', `${JSON.stringify(body)}\n`);
      }
    } catch (error) {
      console.error(error);
      send(500, 'application/json', `${JSON.stringify({ error: error.message })}\n`);
    }
  });
}

if (require.main === module) {
  const server = createServer(readPersons).listen(Number(process.env.PORT ?? 0), '127.0.0.1', () => {
    console.log(`http://127.0.0.1:${server.address().port}`);
  });
}

module.exports = { createServer };
