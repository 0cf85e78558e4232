// The fields of a Person, each with its type.
const FIELDS = {
  name: 'string',
  email: 'string',
  active: 'boolean',
};

function toPerson(record) {
  return Object.fromEntries(Object.keys(FIELDS).map((field) => [field, record[field] ?? null]));
}

// GET /persons
function list(store) {
  return { status: 200, body: store.all().map(toPerson) };
}

// POST /persons
function create(store, body) {
  const person = toPerson(body);
  for (const [field, type] of Object.entries(FIELDS)) {
    if (person[field] !== null && typeof person[field] !== type) {
      return { status: 400, body: { error: `${field} must be a ${type}` } };
    }
  }
  store.add(person);
  return { status: 201, body: person };
}

module.exports = { FIELDS, list, create };
