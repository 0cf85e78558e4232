// Writes the profiles that wait in the queue, a few at each run.
const { publish } = require('../core');
const queue = require('../work-queue');

function profile(person) {
  return Object.entries(person).map(([field, value]) => `${field}: ${value}`).join(', ');
}

const profiles = [];
queue.drain(3, (item) => profiles.push(profile(item.person)));
publish('content', profiles);
