// A control for each `param`. They are read off the text, so they work even while the engine is busy.

import { field, group, hint, numberIn, slider } from "./controls.js";
import { fill, h } from "./dom.js";
import { tokens } from "./tokens.js";

/** @typedef {{name: string, value: string}} Setting */

const MOST_CONTROLS = 50;

/**
 * Each param with the text of its value.
 * @param {import("./tokens.js").Token[]} all
 */
function declared(all) {
  /** @type {Setting[]} */
  const found = [];
  const words = all.filter(({ kind }) => kind !== "comment" && kind !== "space");
  for (let at = 0; at < words.length && found.length < MOST_CONTROLS; at++) {
    if (words[at].text !== "param" || words[at + 2]?.text !== "=") continue;
    let end = at + 3;
    while (end < words.length && !"\n;".includes(words[end].text)) end++;
    const value = all.slice(all.indexOf(words[at + 2]) + 1, all.indexOf(words[end - 1]) + 1);
    found.push({
      name: words[at + 1].text,
      value: value
        .map(({ text }) => text)
        .join("")
        .trim(),
    });
  }
  return found;
}

/**
 * @param {string} value
 * @returns {import("./controls.js").Range | undefined}
 */
function rangeFor(value) {
  if (!/^-?\d{1,9}(\.\d+|\/[1-9]\d*)?%?$/.test(value)) return undefined;
  const number = numberIn(value);
  const reach = Math.max(10, Math.ceil(2 * Math.abs(number)));
  if (value.endsWith("%")) return { min: number < 0 ? -100 : 0, max: number > 1 ? 400 : 100, step: 1, unit: "%" };
  if (!/[./]/.test(value)) return { min: number > 0 ? 0 : -reach, max: reach, step: 1 };
  return number >= 0 && number <= 1 ? { min: 0, max: 1, step: 0.01 } : { min: -reach, max: reach, step: 0.1 };
}

/**
 * @param {Setting} setting
 * @param {string} usual
 */
function control(setting, usual) {
  const range = rangeFor(usual);
  if (range) return slider(setting.name, setting, "value", range);
  if (usual !== "true" && usual !== "false") return field(setting.name, setting, "value");
  const box = h("input", { type: "checkbox", checked: setting.value === "true" });
  box.oninput = () => (setting.value = `${box.checked}`);
  return h("label", { className: "tick" }, box, setting.name);
}

export class Params {
  element = h("div");
  /** Whether the program makes choices. */
  chooses = false;
  #state;
  /** @type {Setting[] | undefined} */
  #declared;
  /** @type {Setting[]} */
  #shown = [];

  /** @param {{program: string, settings: Setting[]}} state */
  constructor(state) {
    this.#state = state;
  }

  /** Brings the controls and the state's settings in step with the program. */
  update() {
    const all = tokens(this.#state.program, "odds");
    this.chooses = all.some(({ kind, text }) => kind === "call" && text === "choose");
    const [before, now] = [this.#declared, declared(all)];
    if (JSON.stringify(before) !== JSON.stringify(now)) {
      this.#shown = now.map(({ name, value }) => {
        // A value that is typed into the program wins over the one that its control had.
        const isSame = !before || before.some((old) => old.name === name && old.value === value);
        return { name, value: this.#state.settings.find((set) => isSame && set.name === name)?.value ?? value };
      });
      this.#declared = now;
      const controls = this.#shown.map((setting, index) => control(setting, now[index].value));
      fill(this.element, now.length > 0 && group("Params", ...controls, hint("Type a range, such as 1..6, to sweep.")));
    }
    this.#state.settings = this.#shown.filter(({ value }, index) => value !== now[index].value);
  }

  /** Makes the next update forget what was set. */
  reset() {
    this.#declared = undefined;
    this.#state.settings = [];
  }

  /** The settings, as a question takes them. */
  get asked() {
    const pairs = this.#state.settings.map(({ name, value }) => [name, value]);
    const isRange = (/** @type {string[]} */ [, value]) => /^[^["]*\.\./.test(value);
    return { set: pairs.filter((pair) => !isRange(pair)), sweep: pairs.filter(isRange) };
  }
}
