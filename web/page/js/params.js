// A control for each `param` of a program.

import { changed, field, group, hint, numberIn, slider } from "./controls.js";
import { fill, h } from "./dom.js";
import { ask } from "./engine/index.js";

/** @typedef {{name: string, value: string}} Setting */

const MOST_CONTROLS = 50;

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
  /** The program that the controls are for. */
  #read = "";
  #state;
  /** @type {Setting[] | undefined} */
  #declared;
  /** @type {Setting[]} */
  #shown = [];

  /** @param {{program: string, settings: Setting[]}} state */
  constructor(state) {
    this.#state = state;
    this.element.addEventListener("input", () => this.#keep());
  }

  /**
   * Brings the controls and the state's settings in step with the program. One with an error leaves them as they are.
   * @param {AbortSignal} signal
   */
  async update(signal) {
    const text = this.#state.program;
    if (text === this.#read) return;
    const question = { command: /** @type {const} */ ("programs"), files: [{ name: "program", text }] };
    const { params } = text.trim() ? await ask({ question, params: true }, signal) : { params: [] };
    if (!params || text !== this.#state.program) return;
    this.#read = text;
    const before = this.#declared;
    const now = params.flatMap(({ name, usual }) => (usual ? [{ name, value: usual }] : [])).slice(0, MOST_CONTROLS);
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
    const kept = JSON.stringify(this.#state.settings);
    this.#keep();
    if (kept !== JSON.stringify(this.#state.settings)) changed(this.element);
  }

  #keep() {
    this.#state.settings = this.#shown.filter(({ value }, index) => value !== this.#declared?.[index].value);
  }

  /** Makes the next update forget what was set. */
  reset() {
    [this.#declared, this.#read] = [undefined, ""];
    this.#state.settings = [];
  }

  /** The settings, as a question takes them. */
  get asked() {
    const pairs = this.#state.settings.map(({ name, value }) => [name, value]);
    const isRange = (/** @type {string[]} */ [, value]) => /^[^["]*\.\./.test(value);
    return { set: pairs.filter((pair) => !isRange(pair)), sweep: pairs.filter(isRange) };
  }
}
