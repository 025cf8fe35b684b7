// Labelled controls, each bound to one field of the state. A change bubbles up as an `input` event.

import { h, messageOf, notify } from "./dom.js";

/** @typedef {{min: number, max: number, step: number, unit?: string}} Range */

let groups = 0;

/** @param {Element} element */
export function changed(element) {
  element.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * @param {string} label
 * @param {() => void} onclick
 */
export function button(label, onclick, className = "") {
  return h("button", { type: "button", onclick, className }, label);
}

/**
 * @param {string} title
 * @param {import("./dom.js").Child[]} children
 */
export function group(title, ...children) {
  return h("fieldset", { className: "group" }, h("legend", {}, title), ...children);
}

/** @param {import("./dom.js").Child[]} children */
export function row(...children) {
  return h("div", { className: "row" }, ...children);
}

/** @param {string} words */
export function hint(words) {
  return h("p", { className: "hint" }, words);
}

/**
 * @template {string} Key
 * @param {string} label
 * @param {Record<NoInfer<Key>, boolean>} state
 * @param {Key} key
 */
export function tick(label, state, key) {
  const box = h("input", { type: "checkbox", checked: state[key], oninput: () => (state[key] = box.checked) });
  return h("label", { className: "tick" }, box, label);
}

/**
 * @template {string} Key
 * @param {Record<NoInfer<Key>, string>} state
 * @param {Key} key
 */
function box(state, key, placeholder = "") {
  const input = h("input", { type: "text", value: state[key], placeholder, spellcheck: false, autocapitalize: "off" });
  input.oninput = () => (state[key] = input.value);
  return input;
}

/**
 * @template {string} Key
 * @param {string} label
 * @param {Record<NoInfer<Key>, string>} state
 * @param {Key} key
 */
export function field(label, state, key, { placeholder = "", isShort = false } = {}) {
  const className = isShort ? "field short" : "field";
  return h("label", { className }, h("span", {}, label), box(state, key, placeholder));
}

/**
 * What is typed beside the slider is sent as it is, so it may be finer, or out of the slider's range.
 * @template {string} Key
 * @param {string} label
 * @param {Record<NoInfer<Key>, string>} state
 * @param {Key} key
 * @param {Range} range
 */
export function slider(label, state, key, { min, max, step, unit = "" }) {
  const typed = Object.assign(box(state, key), { ariaLabel: label });
  const handle = h("input", { type: "range", min: `${min}`, max: `${max}`, step: `${step}` });
  const follow = () => (handle.value = `${numberIn(typed.value) * (unit === "%" ? 100 : 1)}`);
  follow();
  typed.addEventListener("input", follow);
  handle.oninput = () => (state[key] = typed.value = handle.value + unit);
  handle.ariaLabel = `${label} slider`;
  return h("div", { className: "slider" }, h("span", {}, label), handle, typed);
}

/**
 * Only for placing a slider.
 * @param {string} typed
 */
export function numberIn(typed) {
  const [above, below = "1"] = typed.replace(",", ".").split("/");
  return parseFloat(above) / parseFloat(below) / (typed.includes("%") ? 100 : 1);
}

/**
 * @template {string} Key
 * @param {string} label
 * @param {Record<NoInfer<Key>, string>} state
 * @param {Key} key
 * @param {Record<string, string>} labels
 */
export function menu(label, state, key, labels) {
  const options = Object.entries(labels).map(([value, text]) => h("option", { value }, text));
  const select = h("select", { ariaLabel: label, oninput: () => (state[key] = select.value) }, ...options);
  select.value = state[key];
  return h("label", { className: "field" }, h("span", {}, label), select);
}

/**
 * Radio buttons that look like one switch.
 * @template {string} Key
 * @param {string} label
 * @param {Record<NoInfer<Key>, string>} state
 * @param {Key} key
 * @param {Record<string, string>} labels
 */
export function choice(label, state, key, labels) {
  const name = `choice-${groups++}`;
  const options = Object.entries(labels).map(([value, text]) => {
    const radio = h("input", { type: "radio", name, checked: state[key] === value });
    radio.oninput = () => (state[key] = value);
    return h("label", {}, radio, h("span", {}, text));
  });
  return h("div", { className: "choice", role: "radiogroup", ariaLabel: label }, ...options);
}

/**
 * A menu that does something, and then shows its label again.
 * @param {string} label
 * @param {Promise<import("./engine/messages.js").Sample[]>} samples
 * @param {(sample: import("./engine/messages.js").Sample) => void} take
 */
export function gallery(label, samples, take) {
  const select = h("select", { ariaLabel: label, className: "gallery" }, h("option", { value: "" }, label));
  samples.then((all) => {
    select.append(...all.map(({ name, about }) => h("option", { value: name }, about)));
    select.oninput = () => {
      const sample = all.find(({ name }) => name === select.value);
      select.value = "";
      if (sample) take(sample);
    };
  });
  return select;
}

/**
 * A button that picks files. They may also be dropped on `target`.
 * @param {string} label
 * @param {string} accept
 * @param {HTMLElement} target
 * @param {(file: File) => Promise<void>} take
 */
export function opener(label, accept, target, take, multiple = false) {
  /** @param {FileList | null | undefined} files */
  const open = async (files) => {
    for (const file of [...(files ?? [])]) {
      await take(file).then(
        () => changed(target),
        (error) => notify(messageOf(error)),
      );
    }
  };
  const input = h("input", { type: "file", accept, multiple, hidden: true });
  input.oninput = (event) => event.stopPropagation();
  input.onchange = () => open(input.files).then(() => (input.value = ""));
  target.ondragover = (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  };
  target.ondrop = (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    open(event.dataTransfer.files);
  };
  return h("span", {}, button(label, input.click.bind(input)), input);
}
