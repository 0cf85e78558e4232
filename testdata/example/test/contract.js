// What the tests share: a person made from a contract, and one line for each mismatch.
const { once } = require('node:events');

const SAMPLES = { string: 'sample', number: 41, boolean: true };

function samplePerson(fields) {
  return Object.fromEntries(Object.entries(fields).map(([field, { type }]) => {
    if (!Object.hasOwn(SAMPLES, type)) {
      throw new Error(`${field} has the type ${type}, and this stack knows only ${Object.keys(SAMPLES).join(', ')}`);
    }
    return [field, SAMPLES[type]];
  }));
}

// wrongValue is a value that a field of this type must not accept.
function wrongValue(type) {
  return type === 'string' ? SAMPLES.number : SAMPLES.string;
}

function* strays(where, names, fields) {
  for (const name of names) {
    if (!Object.hasOwn(fields, name)) yield `${where} still has ${name}, which is not in the contract`;
  }
}

function* differences(where, actual, expected) {
  for (const [field, value] of Object.entries(expected)) {
    if (actual[field] !== value) {
      yield `${where} must keep ${field}: expected ${JSON.stringify(value)}, got ${JSON.stringify(actual[field])}`;
    }
  }
  yield* strays(where, Object.keys(actual), expected);
}

// listen puts a server on a free port, where it does not keep the test from ending.
async function listen(server) {
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

// test runs a generator of problems, and fails if there are any.
async function test(name, problems) {
  const found = [];
  try {
    for await (const problem of problems()) found.push(problem);
  } catch (error) {
    found.push(`${error.name}: ${error.message}`);
  }
  console.log(found.length > 0 ? found.join('\n') : `ok: ${name}`);
  // An idle keep-alive connection would hold the process for seconds.
  process.exit(found.length > 0 ? 1 : 0);
}

module.exports = { samplePerson, wrongValue, strays, differences, listen, test };
