// Any rule, written in the odds language.

import { checkpoint } from "../address.js";

import { choice, gallery, menu, opener, row, tick } from "../controls.js";
import { byId, h } from "../dom.js";
import { Editor } from "../editor.js";
import { catalog } from "../engine/index.js";
import { readText } from "../files.js";
import { Params } from "../params.js";
import { METHODS, VIEWS } from "../state.js";

/**
 * @param {import("../state.js").State} all
 * @returns {import("../answers.js").Tab}
 */
export function playground({ playground: state }) {
  const editor = new Editor("Program", state, "program", "odds");
  const params = new Params(state);
  const overlay = tick("Overlay", state, "overlay");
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
        ({ text }) => load(text),
      ),
      opener("Open a file", ".odds,.txt", form, async (file) => load(await readText(file))),
    ),
    editor.element,
    params.element,
    row(menu("Method", state, "method", METHODS), tick("Show the working", state, "working")),
    /** @type {HTMLTemplateElement} */ (byId("reference")).content.cloneNode(true),
  );
  return {
    form,
    state,
    switches: [choice("View", state, "view", VIEWS), overlay],
    empty: "Write a rule, such as 2d6 + 3, or pick an example.",
    prepare: (signal) => params.update(signal),
    requests() {
      if (!state.program.trim()) return [];
      const files = [{ name: "program", text: state.program }];
      const options = {
        method: state.method,
        explain: state.working && state.method !== "simulate",
        strategy: true,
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
    startsOpen: () => true,
    onReply: (reply) => editor.mark(reply, "program"),
  };
}
