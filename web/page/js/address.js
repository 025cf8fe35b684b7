// Keeps the address bar in step with the state.

import { messageOf, notify } from "./dom.js";
import { encode } from "./link.js";
import { state as shape } from "./state.js";

/** Browsers refuse to change the address much more often. */
const PAUSE_MS = 120;

/** @typedef {import("./state.js").State} State */

/** @type {State | undefined} */
let waiting;
let isWriting = false;
let isNewEntry = false;

/**
 * The open tab is saved whole, so that a link does not depend on the defaults of a later release.
 * @param {State} state
 */
export async function linkTo(state) {
  return new URL(`#${await encode({ tab: state.tab, [state.tab]: state[state.tab] })}`, location.href).href;
}

/** Makes the next change a new entry in the history, so that Back undoes it. */
export function checkpoint() {
  isNewEntry = true;
}

/** Drops a change that is not yet saved, because the user has gone to another address. */
export function forget() {
  waiting = undefined;
}

/** @param {State} state */
export async function save(state) {
  waiting = state;
  if (isWriting) return;
  isWriting = true;
  while (waiting) {
    const [saved, from] = [touched(waiting), location.hash];
    waiting = undefined;
    const fragment = await encode(saved).catch((error) => notify(messageOf(error)));
    if (fragment && location.hash === from && !write(fragment)) waiting ??= state;
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
  isWriting = false;
}

/** @param {State} state */
function touched(state) {
  const usual = new Map(Object.entries(shape(undefined)));
  const kept = Object.entries(state).filter(
    ([name, own]) => name === "tab" || name === state.tab || JSON.stringify(own) !== JSON.stringify(usual.get(name)),
  );
  return Object.fromEntries(kept);
}

/**
 * False if the browser wants a longer pause.
 * @param {string} fragment
 */
function write(fragment) {
  try {
    history[isNewEntry ? "pushState" : "replaceState"](null, "", `#${fragment}`);
    isNewEntry = false;
    return true;
  } catch {
    return false;
  }
}
