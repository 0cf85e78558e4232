// A client for the People API.

function toPerson(json) {
  return {
    name: checked(json, 'name', 'string'),
    email: checked(json, 'email', 'string'),
    active: checked(json, 'active', 'boolean'),
  };
}

function checked(json, field, type) {
  const value = json[field] ?? null;
  if (value !== null && typeof value !== type) {
    throw new TypeError(`the client takes ${field} for a ${type}, and got a ${typeof value}`);
  }
  return value;
}

async function request(url, options) {
  const response = await fetch(url, options);
  const json = await response.json();
  if (!response.ok) throw new Error(json.error);
  return json;
}

async function listPersons(baseUrl) {
  return (await request(`${baseUrl}/persons`)).map(toPerson);
}

async function createPerson(baseUrl, person) {
  const body = JSON.stringify(toPerson(person));
  return toPerson(await request(`${baseUrl}/persons`, { method: 'POST', body }));
}

module.exports = { listPersons, createPerson };
