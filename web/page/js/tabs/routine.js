// One attack routine: its form, and the build file that says the same.

import { button, field, hint, row, tick } from "../controls.js";
import { h } from "../dom.js";
import { attack as newAttack } from "../state.js";

/** @typedef {ReturnType<typeof import("../state.js").routine>} Routine */

/** The engine refuses more than 50, and says so. */
const MOST_STRIKES = 51;

const quote = JSON.stringify;

/**
 * A whole number as TOML. Anything else goes as text, for the engine to refuse.
 * @param {string} typed
 */
function whole(typed) {
  const plain = typed.trim().replace("−", "-");
  return /^[+-]?\d{1,9}$/.test(plain) ? `${Number(plain)}` : quote(typed);
}

/**
 * @param {Routine} routine
 * @param {string} system
 */
export function buildFile(routine, system) {
  if (routine.isFile) return routine.file;
  const isPathfinder = system === "pf2e";
  const turn = routine.attacks.flatMap(({ count }, index) =>
    /^\s*\d+\s*$/.test(count)
      ? Array(Math.min(Number(count), MOST_STRIKES)).fill(quote(`attack ${index + 1}`))
      : [quote(`${count} times`)],
  );
  if (isPathfinder && routine.flurry && turn.length > 1) turn.splice(0, 2, `{ flurry = [${turn[0]}, ${turn[1]}] }`);
  const attacks = routine.attacks.flatMap(({ bonus, damage, traits }, index) => [
    `\n[attacks."attack ${index + 1}"]`,
    `bonus = ${whole(bonus)}`,
    `damage = ${quote(damage)}`,
    traits.trim() &&
      `traits = ${quote(
        traits
          .split(",")
          .map((name) => name.trim())
          .filter(Boolean),
      )}`,
  ]);
  const buffs = [routine.advantage && "advantage = true", routine.bless && !isPathfinder && "bless = true"];
  const lines = [
    routine.name.trim() && `name = ${quote(routine.name)}`,
    `system = ${quote(system)}`,
    `turn = [${turn.join(", ")}]`,
    ...attacks,
    routine.rider.trim() && `\n[riders.extra]\ndamage = ${quote(routine.rider)}`,
    buffs.some(Boolean) && "\n[buffs]",
    ...buffs,
  ];
  return `${lines.filter(Boolean).join("\n")}\n`;
}

/**
 * @param {Routine} routine
 * @param {string} system
 * @param {() => void} redraw
 */
export function routineForm(routine, system, redraw) {
  const isPathfinder = system === "pf2e";
  const attacks = routine.attacks.map((attack, index) => {
    const remove = button("×", () => (routine.attacks.splice(index, 1), redraw()), "quiet");
    remove.ariaLabel = `Remove attack ${index + 1}`;
    return h(
      "div",
      { className: "row attack" },
      field("Times", attack, "count", { isShort: true }),
      field("To hit", attack, "bonus", { isShort: true }),
      field("Damage", attack, "damage"),
      field("Traits", attack, "traits", { placeholder: isPathfinder ? "agile, keen" : "savage-attacker" }),
      routine.attacks.length > 1 && remove,
    );
  });
  const more = h(
    "details",
    { className: "more", open: Boolean(routine.rider || routine.flurry || routine.advantage || routine.bless) },
    h("summary", {}, "Buffs and extras"),
    row(
      field("Once a turn, on a hit", routine, "rider", { placeholder: "3d6" }),
      tick(isPathfinder ? "Fortune" : "Advantage", routine, "advantage"),
      isPathfinder ? tick("Flurry", routine, "flurry") : tick("Bless", routine, "bless"),
    ),
    hint("As a file, a routine can also have saves, conditions and limited uses."),
    row(
      button("Add an attack", () => (routine.attacks.push(newAttack(routine.attacks.at(-1))), redraw())),
      button("Edit as a file", () => {
        Object.assign(routine, { file: buildFile(routine, system), isFile: true });
        redraw();
      }),
    ),
  );
  return [...attacks, more];
}
