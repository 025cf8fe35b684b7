// D&D 5e at 0 hit points.

import { choice, group, hint, row, slider, tick } from "../controls.js";
import { h } from "../dom.js";

const SO_FAR = { 0: "0", 1: "1", 2: "2" };
const CHANCE = { min: 0, max: 100, step: 5, unit: "%" };

/**
 * @param {import("../state.js").State} all
 * @returns {import("../answers.js").Tab}
 */
export function saves({ saves: state }) {
  /**
   * @param {string} label
   * @param {"successes" | "failures"} key
   */
  const count = (label, key) =>
    h("div", { className: "field" }, h("span", {}, label), choice(label, state, key, SO_FAR));
  const form = h(
    "div",
    {},
    h("h2", {}, "Will I survive?"),
    hint("D&D 5e, at 0 hit points. Three successes make you stable, and three failures kill."),
    group("So far", row(count("Successes", "successes"), count("Failures", "failures"))),
    group(
      "The roll",
      h(
        "div",
        { className: "ticks" },
        tick("Halfling luck", state, "halfling"),
        tick("Advantage", state, "advantage"),
        tick("Disadvantage", state, "disadvantage"),
        tick("Bless", state, "bless"),
        tick("Bane", state, "bane"),
      ),
      slider("Bonus", state, "bonus", { min: -5, max: 10, step: 1 }),
      slider("Revive on", state, "reviveOn", { min: 15, max: 20, step: 1 }),
    ),
    group(
      "After each save",
      slider("Chance of a hit", state, "damageChance", CHANCE),
      slider("Chance of healing", state, "healChance", CHANCE),
      tick("Hits come from within 5 feet, and count twice", state, "melee"),
    ),
  );
  return {
    form,
    state,
    requests() {
      const { successes, failures, halfling, advantage, disadvantage, bless, bane, melee, bonus } = state;
      const options = {
        ...{ successes, failures, halfling, advantage, disadvantage, bless, bane, melee, bonus },
        ...{ "revive-on": state.reviveOn, "damage-chance": state.damageChance, "heal-chance": state.healChance },
      };
      const set = Object.entries(options).map(([name, value]) => [name, `${value}`]);
      return [{ question: { command: "death-saves", set, explain: true }, look: { without: ["chart", "remark"] } }];
    },
    arrange: ([pieces]) =>
      ["headline", "table", "diagram", "working", "result", "note"].flatMap((kind) =>
        pieces.filter((piece) => piece.kind === kind),
      ),
    startsOpen: ({ kind }) => kind !== "result",
  };
}
