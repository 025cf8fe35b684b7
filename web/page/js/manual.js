// Gives each example in the manual a link that opens it in the page.

import { h } from "./dom.js";
import { encode } from "./link.js";
import { opening } from "./opening.js";

/** @type {Record<string, string>} */
const examples = await fetch("examples.json").then((reply) => reply.json());
/** @type {Map<string, string>} */
const saved = new Map();
/** @param {string} path */
const read = (path) => saved.get(path) ?? examples[path.replace(/^examples\/|\.\w+$/g, "")];

/** @param {object} state */
const address = async (state) => `../#${await encode(state)}`;

// What may scroll must be within reach of the keys.
document.querySelectorAll("pre, table").forEach((wide) => wide.setAttribute("tabindex", "0"));

for (const code of document.querySelectorAll("pre > code")) {
  const [kind, name] = code.className.replace("language-", "").split(":");
  if (name) {
    saved.set(name, code.textContent);
    code.parentElement?.before(h("p", { className: "file" }, name));
  }
  const found = opening(kind, code.textContent, read);
  const links = found.map(async ({ state, label }) =>
    h("a", { href: await address(state) }, found.length > 1 ? `Open ${label}` : "Open in the playground"),
  );
  if (found.length > 0) code.parentElement?.after(h("p", { className: "open" }, ...(await Promise.all(links))));
}

for (const code of document.querySelectorAll("#functions ~ table td:last-child > code")) {
  const program = `${/^(choose|oppose)/.test(code.textContent) ? "maximize " : ""}${code.textContent}`;
  code.replaceWith(h("a", { href: await address({ playground: { program } }) }, code.cloneNode(true)));
}

document.querySelector("main")?.setAttribute("data-linked", "");
