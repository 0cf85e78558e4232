// Changes one field of db/schema.json, as its developer would by hand.
const fs = require('node:fs');
const path = require('node:path');

const USAGE = `usage: node scripts/field.js add NAME [TYPE]
       node scripts/field.js remove NAME
       node scripts/field.js rename NAME NEW_NAME
       node scripts/field.js retype NAME TYPE
       node scripts/field.js require NAME`;
const TYPES = ['string', 'number', 'boolean'];

const file = path.join(__dirname, '../db/schema.json');
const schema = JSON.parse(fs.readFileSync(file, 'utf8'));
const fields = Object.entries(schema.fields);
const names = Object.keys(schema.fields);

function need(holds, message) {
  if (holds) return;
  console.error(message);
  process.exit(2);
}

function fieldNamed(name) {
  need(names.includes(name), `there is no field ${name}: the schema has ${names.join(', ')}`);
  return fields[names.indexOf(name)];
}

function newName(name) {
  need(/^[A-Za-z]\w*$/.test(name), `${name} is not a name: use letters, digits and _`);
  need(!names.includes(name), `there is a field ${name} already`);
  return name;
}

function knownType(type) {
  need(TYPES.includes(type), `${type} is not a type: use ${TYPES.join(', ')}`);
  return type;
}

const [action, name, value] = process.argv.slice(2);
if (action === 'add' && name) fields.push([newName(name), { type: knownType(value ?? 'string') }]);
else if (action === 'remove' && name) fields.splice(fields.indexOf(fieldNamed(name)), 1);
else if (action === 'rename' && value) fieldNamed(name)[0] = newName(value);
else if (action === 'retype' && value) fieldNamed(name)[1].type = knownType(value);
else if (action === 'require' && name) fieldNamed(name)[1].required = true;
else need(false, USAGE);

fs.writeFileSync(file, `${JSON.stringify({ ...schema, fields: Object.fromEntries(fields) }, null, 2)}\n`);
console.log(`Person: ${fields.map(([field, { type }]) => `${field} (${type})`).join(', ')}`);
