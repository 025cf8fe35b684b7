// D&D 5e at 0 hit points. The engine says which options there are.

import { choice, group, hint, row, slider, tick } from "../controls.js";
import { h } from "../dom.js";
import { ask } from "../engine/index.js";

/** @import { Param } from "../engine/messages.js" */

const CHANCE = { min: 0, max: 100, step: 5, unit: "%" };

/** @param {Param} param */
const keyOf = ({ name }) => name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());

/**
 * @param {Param[]} params
 * @param {Record<string, string | boolean>} state
 */
function controls(params, state) {
  const [texts, flags] = [
    /** @type {Record<string, string>} */ (state),
    /** @type {Record<string, boolean>} */ (state),
  ];
  /** @type {HTMLElement[][]} */
  const [counts, ticks, sliders] = [[], [], []];
  for (const param of params) {
    const [key, { label, domain, usual }] = [keyOf(param), param];
    const [min, max] = param.range ?? [-Infinity, Infinity];
    state[key] ??= domain === "switch" ? usual === "true" : (usual ?? "");
    if (domain === "switch") ticks.push(tick(label, flags, key));
    else if (min === 0 && max === 2)
      counts.push(
        h("div", { className: "field" }, h("span", {}, label), choice(label, texts, key, { 0: "0", 1: "1", 2: "2" })),
      );
    else
      sliders.push(
        slider(
          label,
          texts,
          key,
          domain === "chance" ? CHANCE : { min: Math.max(min, -5), max: Math.min(max, 20), step: 1 },
        ),
      );
  }
  return [group("So far", row(...counts)), group("The rules", h("div", { className: "ticks" }, ...ticks), ...sliders)];
}

/**
 * @param {import("../state.js").State} all
 * @returns {import("../answers.js").Tab}
 */
export function saves({ saves: state }) {
  const options = h("div");
  const form = h(
    "div",
    {},
    h("h2", {}, "Will I survive?"),
    hint("D&D 5e, at 0 hit points. Three successes make you stable, and three failures kill."),
    options,
  );
  return {
    form,
    state,
    async prepare(signal) {
      if (options.childElementCount > 0) return;
      const { params } = await ask({ question: { command: "death-saves" }, params: true }, signal);
      if (params) options.append(...controls(params, state));
    },
    requests() {
      const given = Object.entries(state).filter(([name]) => name !== "fractions" && name !== "full");
      const set = given.map(([name, value]) => [name, `${value}`]);
      return [{ question: { command: "death-saves", set, explain: true }, look: { without: ["chart", "remark"] } }];
    },
    arrange: ([pieces]) =>
      ["headline", "table", "diagram", "working", "result", "note"].flatMap((kind) =>
        pieces.filter((piece) => piece.kind === kind),
      ),
    startsOpen: ({ kind }) => kind !== "result",
  };
}
