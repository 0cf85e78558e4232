// One column for each field of a Person.
const COLUMNS = [
  { field: 'name', label: 'Name', type: 'string' },
  { field: 'email', label: 'Email', type: 'string' },
  { field: 'active', label: 'Active', type: 'boolean' },
];

function format(value, type) {
  if (value === null || value === undefined) return '';
  if (type === 'boolean') return value ? 'yes' : 'no';
  return String(value).replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}

function renderRow(person) {
  const cells = COLUMNS.map(({ field, type }) => `<td data-field="${field}" class="${type}">${format(person[field], type)}</td>`);
  return `<tr>${cells.join('')}</tr>`;
}

export function renderTable(persons) {
  const headings = COLUMNS.map(({ label, type }) => `<th class="${type}">${label}</th>`);
  return `<table><tr>${headings.join('')}</tr>${persons.map(renderRow).join('')}</table>`;
}
