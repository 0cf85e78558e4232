import { given } from "./build.mjs";
import { dom, inner, interceptAll, quietly } from "./dom.mjs";
import { nameOf } from "./markup.mjs";
import { page } from "./page.mjs";
import { Random } from "./random.mjs";
import { isObject } from "./show.mjs";
import { trial } from "./trial.mjs";

/** @import { Value } from "./job.mjs" */

/** Records listeners and events. The page keeps the listeners, so that none outlives its trial. */
export function watchListeners() {
  interceptAll("addEventListener", (target, _, type, listener, options) => listen(target, type, listener, options));
  interceptAll("removeEventListener", (target, _, type, listener, options) => stopListening(target, type, listener, options));
  interceptAll("dispatchEvent", (target, _, event) => dispatch(target, event));
}

/** @param {Value} target @param {string} type @param {Value} listener @param {Value} options */
function find(target, type, listener, options) {
  const capture = Boolean(isObject(options) ? /** @type {Value} */ (options).capture : options);
  return { capture, at: page.listeners.findIndex((l) => l.target === target && l.type === type && l.listener === listener && l.capture === capture) };
}

/** @param {Value} target @param {string} type @param {Value} listener @param {Value} options */
export function listen(target, type, listener, options) {
  const { capture, at } = find(target, type, listener, options);
  // React listens to some of its elements before it puts them on the page.
  const reacts = trial.generator.job.react && target instanceof dom.Node && !target.isConnected;
  if (at >= 0 || !listener || page.blank || reacts) return;
  const { once, passive, signal } = isObject(options) ? /** @type {Value} */ (options) : {};
  const how = Object.entries({ capture, once, passive, signal }).flatMap(([name, on]) => (on ? ` (${name})` : []));
  page.listeners.push({ target, type, listener, capture, once: Boolean(once), due: !trial.loading });
  page.notes.push(`listens for ${type} on ‹${nameOf(target)}›${how.join("")}`);
  trial.spend(20);
}

/** @param {Value} target @param {string} type @param {Value} listener @param {Value} options */
export function stopListening(target, type, listener, options) {
  const { capture, at } = find(target, type, listener, options);
  if (at >= 0) page.listeners.splice(at, 1);
  const which = at >= 0 ? "its listener" : `an unknown listener, ${listener?.name ?? listener},`;
  if (!page.blank) page.notes.push(`removes ${which} for ${type} from ‹${nameOf(target)}›${capture ? " (capture)" : ""}`);
}

/** @param {Value} target @param {Value} event */
export function dispatch(target, event) {
  trial.spend(50);
  trial.log(`dispatches ${trial.show(event)} on ‹${nameOf(target)}›`);
  if (!(event instanceof dom.Event)) throw new TypeError("not an Event");
  event[inner.target] = event[inner.currentTarget] = target;
  for (const entry of page.listeners.filter((l) => l.target === target && l.type === event.type)) call(entry, event);
  return !event.defaultPrevented;
}

/** @param {typeof page.listeners[number]} entry @param {Value} event */
function call(entry, event) {
  const { target, type, listener, once } = entry;
  if (once) page.listeners = page.listeners.filter((other) => other !== entry);
  // Nobody gets a listener's result, but a rejection shows.
  trial.attempt(`the ${type} listener`, () => void (listener.handleEvent ? listener.handleEvent(event) : listener.call(target, event)));
}

/** Sends events, as a user would, to the listeners that the function has added. */
export async function fireListeners() {
  const random = new Random(trial.input.seed, "events");
  for (let n = 1; n <= 4 && random.next() < trial.input.follow; n++) {
    const due = page.listeners.filter((l) => l.due).map((l) => ({ ...l, key: `${l.type} on ‹${nameOf(l.target)}›` }));
    const chosen = random.pick(due.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key)));
    if (!chosen) return;
    const { target, type, key } = chosen;
    const event = eventFor(`${key} (event ${n})`, target, type);
    for (const entry of page.listeners.filter((l) => l.target === target && l.type === type)) call(entry, event);
    await trial.settle();
  }
}

/** An event has whatever the code has been seen to ask of one. @param {string} key @param {Value} currentTarget @param {string} type */
function eventFor(key, currentTarget, type) {
  const { generator } = trial;
  const made = given(key, (random) => generator.make(random, "object", generator.root.child("an event"), undefined, 0));
  const event = quietly(() => (isObject(made) && !(made instanceof dom.Node) ? made : {}));
  for (const [name, value] of Object.entries({ currentTarget, type })) Object.defineProperty(event, name, { value, enumerable: false, configurable: true });
  return event;
}
