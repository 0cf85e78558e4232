// usage: node live-report.js PROJECT
// Says how each attempt in PROJECT.json ended, and fails if PROJECT differs from
// PROJECT.before in a file that no applied task accounts for.
const fs = require('node:fs');
const path = require('node:path');

const project = process.argv[2];
const readJson = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));
const { tasks } = readJson(`${project}.json`);
const { nodes } = readJson(path.join(project, 'contracts.config.json'));

function snapshot(root) {
  const names = fs.readdirSync(root, { recursive: true }).filter((name) => !name.startsWith('.git/'));
  const files = names.filter((name) => fs.statSync(path.join(root, name)).isFile());
  return new Map(files.map((name) => [name, fs.readFileSync(path.join(root, name), 'hex')]));
}

const accounted = new Set();
let calls = 0;
for (const task of tasks) {
  console.log(`${task.node || task.files.join(', ')}: ${task.state}`);
  for (const { number, by, outcome, reason, usage } of task.log ?? []) {
    const cost = usage ? `, ${usage.promptTokens ?? '?'} tokens in, ${usage.outputTokens ?? '?'} out, ${Math.round(usage.took / 1e9)}s` : '';
    console.log(`  attempt ${number} by ${by}${cost}: ${outcome}${reason ? `: ${reason.split('\n')[0]}` : ''}`);
    if (by === 'model') calls++;
  }
  if (task.state === 'applied') task.files.forEach((file) => accounted.add(file));
  if (['applied', 'unchanged'].includes(task.state)) accounted.add(nodes.find((node) => node.id === task.node)?.produces);
}

const before = snapshot(`${project}.before`);
const after = snapshot(project);
const others = [...new Set([...before.keys(), ...after.keys()])].filter((name) => !accounted.has(name));
const changed = others.filter((name) => before.get(name) !== after.get(name));

if (calls === 0) console.log(`FAIL: the model was never asked; see ${project}.log`);
else if (changed.length > 0) console.log(`FAIL: changed though not applied: ${changed.join(', ')}`);
else console.log(`ok: the ${others.length} files that no applied task touched are byte-identical`);
process.exitCode = calls === 0 || changed.length > 0 ? 1 : 0;
