/** @import { Value } from "./job.mjs" */

/**
 * @typedef {{value?: Value, set?: Function, reducer?: Function, deps?: Value[], cleanup?: Value}} Slot
 * @typedef {{slots: Slot[]}} Instance What one mounted component remembers.
 *
 * @typedef {object} Host
 * @property {() => void} changed
 * @property {(effect: () => void) => void} schedule
 * @property {(context: object) => Value} context
 */

/** The hooks that React calls for one render of a component. @param {Instance} instance @param {Host} host */
export function hooks({ slots }, host) {
  let index = 0;
  const slot = () => (slots[index++] ??= {});

  /** @param {Slot} held @param {Value[]} [deps] */
  function stale(held, deps) {
    const same = deps && held.deps?.length === deps.length && deps.every((dep, i) => Object.is(dep, held.deps?.[i]));
    held.deps = deps;
    return !same;
  }

  /** @param {() => Value} compute @param {Value[]} [deps] */
  function useMemo(compute, deps) {
    const held = slot();
    if (stale(held, deps)) held.value = compute();
    return held.value;
  }

  /** @param {Function} reducer @param {Value} initial @param {Function} [init] */
  function useReducer(reducer, initial, init) {
    const held = slot();
    held.reducer = reducer;
    if (!held.set) held.value = init ? init(initial) : initial;
    held.set ??= (/** @type {Value} */ action) => {
      const next = held.reducer?.(held.value, action);
      if (!Object.is(next, held.value)) host.changed();
      held.value = next;
    };
    return [held.value, held.set];
  }

  /** @param {() => Value} effect @param {Value[]} [deps] */
  function useEffect(effect, deps) {
    const held = slot();
    if (!stale(held, deps)) return;
    host.schedule(() => {
      if (typeof held.cleanup === "function") held.cleanup();
      held.cleanup = effect();
    });
  }

  /** @param {Value} state @param {Value} action */
  const apply = (state, action) => (typeof action === "function" ? action(state) : action);
  return {
    useMemo, useReducer, useEffect, useLayoutEffect: useEffect, useInsertionEffect: useEffect,
    useState: (/** @type {Value} */ initial) => useReducer(apply, initial, (/** @type {Value} */ value) => apply(undefined, value)),
    useCallback: (/** @type {Function} */ callback, /** @type {Value[]} */ deps) => useMemo(() => callback, deps),
    useRef: (/** @type {Value} */ current) => useMemo(() => ({ current }), []),
    useContext: host.context,
    useId: () => ":id:",
    useTransition: () => [false, (/** @type {Function} */ run) => run()],
    useDeferredValue: (/** @type {Value} */ value) => value,
    useSyncExternalStore: (/** @type {Function} */ _, /** @type {Function} */ read) => read(),
    useImperativeHandle() {},
    useDebugValue() {},
  };
}
