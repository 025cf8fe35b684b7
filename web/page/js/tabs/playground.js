// Any rule, written in the odds language.

import { checkpoint } from "../address.js";

import { button, changed, choice, gallery, menu, opener, row, tick } from "../controls.js";
import { byId, fill, h } from "../dom.js";
import { Editor } from "../editor.js";
import { catalog } from "../engine/index.js";
import { readText } from "../files.js";
import { Params } from "../params.js";
import { LANGUAGES, METHODS, VIEWS } from "../state.js";

/**
 * What gives away a text that was pasted from another tool.
 * @type {[keyof typeof LANGUAGES, RegExp][]}
 */
const SIGNS = [
  ["avrae", /^\s*!(r|rr|roll)\s/],
  ["foundry", /@(abilities|attributes|item|mod|prof|actor)\b|\[\[\/r/],
  ["roll20", /^\s*\/(r|roll|gr|gmroll)\s|&\{template|[?@]\{|\[\[\s*\d*d\d/],
  ["anydice", /^\s*(output\b.*\bnamed\s+"|output\b.*\[[a-z]+ |function\s*:|loop\s+[A-Z_]+\s+over\b|set\s+")/m],
];

/**
 * @param {import("../state.js").State} all
 * @returns {import("../answers.js").Tab}
 */
export function playground({ playground: state }) {
  const editor = new Editor("Program", state, "program", "odds");
  editor.teach(() => state.language === "odds");
  const params = new Params(state);
  const overlay = tick("Overlay", state, "overlay");
  const [languages, offer] = [h("div", { className: "slot" }), h("div")];
  /** @param {keyof typeof LANGUAGES} language */
  const speak = (language) => {
    state.language = language;
    fill(languages, menu("Language", state, "language", LANGUAGES));
  };
  speak(state.language);
  const drawOffer = () => {
    const [other] = (state.language === "odds" && SIGNS.find(([, sign]) => sign.test(state.program))) || [];
    fill(offer, other && row(button(`Read this as ${LANGUAGES[other]} does`, () => (speak(other), changed(offer)))));
  };
  /** @param {string} text */
  const load = (text) => {
    checkpoint();
    params.reset();
    // The outputs of a whole rule seldom share a scale.
    state.overlay = false;
    overlay.querySelectorAll("input").forEach((box) => (box.checked = false));
    editor.replace(text);
  };
  const form = h("div");
  form.append(
    row(
      gallery(
        "Examples…",
        catalog().then(({ programs }) => programs),
        ({ text }) => (speak("odds"), load(text)),
      ),
      opener("Open a file", ".odds,.txt", form, async (file) => load(await readText(file))),
    ),
    editor.element,
    offer,
    params.element,
    row(languages, menu("Method", state, "method", METHODS)),
    tick("Show the working", state, "working"),
    /** @type {HTMLTemplateElement} */ (byId("reference")).content.cloneNode(true),
  );
  return {
    form,
    state,
    switches: [choice("View", state, "view", VIEWS), overlay],
    empty: "Write a rule, such as 2d6 + 3, or pick an example.",
    prepare: (signal) => (drawOffer(), params.update(signal)),
    requests() {
      if (!state.program.trim()) return [];
      const files = [{ name: "program", text: state.program }];
      const options = {
        language: state.language,
        method: state.method,
        explain: state.working && state.method !== "simulate",
        strategy: state.language === "odds",
        ...params.asked,
      };
      return [
        { question: { command: "programs", files, ...options }, look: { view: state.view, overlay: state.overlay } },
      ];
    },
    // A strategy is what the rule was written for, so it comes before the outcomes.
    arrange: ([pieces = []]) => [
      ...pieces.filter(({ kind }) => ["remark", "headline", "table"].includes(kind)),
      ...pieces.filter(({ kind }) => !["remark", "headline", "table"].includes(kind)),
    ],
    // Each output was asked for by name, so each has its chart in sight.
    startsOpen: ({ kind }) => kind !== "result",
    onReply: (reply) => editor.mark(reply, "program"),
  };
}
