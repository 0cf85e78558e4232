// Stands in for users, who ask for profiles in bursts.
const { randomInt } = require('node:crypto');
const { readPersons } = require('./core');
const queue = require('./work-queue');

const MOST_WAITING = 200;

const persons = readPersons();
const burst = Math.min(randomInt(6, 16), MOST_WAITING - queue.waiting().length);
for (let i = 0; i < burst; i++) {
  queue.push({ person: persons[i % persons.length] });
}
