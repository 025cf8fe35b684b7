// Lays out the pieces of a report. The engine words every figure and draws every chart.

import { button } from "./controls.js";
import { h, messageOf, notify } from "./dom.js";
import { savePng, saveSvg } from "./download.js";
import { makeReadable } from "./reading.js";

/** @import { Piece, Problem } from "./engine/messages.js" */

const CHARTS = ["chart", "heat", "surface"];
const PICTURES = [...CHARTS, "diagram"];
/**
 * A chart and a table may have one name.
 * @type {Record<string, string>}
 */
const LABELS = { chart: "chart", heat: "heat map", surface: "surface", diagram: "diagram", working: "matrices" };

/** What the reader has done to the pieces, which outlives each answer. */
export class Layout {
  /** @type {Map<string, boolean>} */
  #opened = new Map();
  /** @type {number[]} */
  #angles = [];
  /** @type {Set<string>} */
  #hidden = new Set();

  /**
   * The sentence, the figures and the first chart are in sight, and the rest folds away below them.
   * @param {Piece[]} pieces
   * @param {(piece: Piece) => boolean} startsOpen
   */
  async draw(pieces, startsOpen) {
    const turn = pieces.some(({ kind }) => kind === "surface") ? await import("../turn.js") : undefined;
    const of = (/** @type {string} */ kind) => pieces.filter((piece) => piece.kind === kind).map(markup);
    const chart = pieces.find(({ kind }) => CHARTS.includes(kind));
    const drawn = (/** @type {Piece} */ piece) => {
      if (!PICTURES.includes(piece.kind)) return markup(piece);
      const figure = picture(piece, this.#hidden);
      figure.querySelectorAll("[data-view]").forEach((box) => turn?.makeTurnable(box, this.#angles));
      return figure;
    };
    const rest = pieces.filter((piece) => piece !== chart && !["headline", "lead", "remark"].includes(piece.kind));
    const folded = (/** @type {Piece} */ piece) => this.#section(piece, !chart || startsOpen(piece), drawn);
    const headlines = of("headline");
    return [
      ...of("lead"),
      headlines.length > 0 && h("div", { className: "headlines" }, ...headlines),
      chart && drawn(chart),
      ...of("remark"),
      ...rest.map((piece) => (piece.name ? folded(piece) : markup(piece))),
    ];
  }

  /**
   * @param {Piece} piece
   * @param {boolean} startsOpen
   * @param {(piece: Piece) => HTMLElement} drawn
   */
  #section(piece, startsOpen, drawn) {
    const key = `${piece.kind} ${piece.name}`;
    const label = h("small", {}, LABELS[piece.kind] ?? "");
    const draw = () => {
      if (details.childElementCount === 1) details.append(drawn(piece));
    };
    const onclick = () => {
      this.#opened.set(key, !details.open);
      draw();
    };
    const open = this.#opened.get(key) ?? startsOpen;
    const summary = h("summary", { onclick }, piece.name, label);
    const details = h("details", { open, className: `of-${piece.kind}`, ontoggle: draw }, summary);
    // A folded chart waits until it is opened, which keeps the sliders quick.
    if (open || !CHARTS.includes(piece.kind)) draw();
    return details;
  }
}

/**
 * The only place where text becomes markup.
 * @param {Piece} piece
 */
function markup({ kind, html }) {
  const element = h("div", { className: kind, innerHTML: html });
  // What may scroll must be within reach of the keys.
  [element, ...element.querySelectorAll("div")].forEach((own) => own.matches(".wide, .diagram") && (own.tabIndex = 0));
  return element;
}

/**
 * @param {Piece} piece
 * @param {Set<string>} hidden
 */
function picture(piece, hidden) {
  const drawn = markup(piece);
  const svg = drawn.querySelector("svg");
  const said = piece.kind === "surface" ? "Drag or use the arrow keys to turn it." : "";
  const buttons = svg && [
    button("SVG", () => saveSvg(svg, piece.name), "quiet"),
    button("PNG", () => savePng(svg, piece.name).catch((error) => notify(messageOf(error))), "quiet"),
  ];
  buttons?.forEach((each) => (each.ariaLabel = `Download ${piece.name} as ${each.textContent}`));
  return h(
    "figure",
    {},
    drawn,
    ...makeReadable(drawn, hidden),
    h("figcaption", {}, h("span", {}, said), ...(buttons ?? [])),
  );
}

/**
 * @param {Problem} problem
 * @param {"error" | "warning"} className
 */
export function problem({ message, notes = [], hints = [], file, place }, className) {
  const where = [file !== "program" && file, place && `line ${place.line}`].filter(Boolean).join(", ");
  return h(
    "div",
    { className: `problem ${className}`, role: className === "error" ? "alert" : null },
    h("p", {}, h("strong", {}, ...quoted(message)), where && h("span", { className: "soft" }, ` (${where})`)),
    ...notes.map((note) => h("p", {}, ...quoted(note))),
    ...hints.map((hint) => h("p", {}, "Hint: ", ...quoted(hint))),
  );
}

/** @param {string} words */
export function quoted(words) {
  return words.split(/`([^`]*)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}
