// The side of a tab that asks the engine and shows what it says.

import { button, plainName, tick } from "./controls.js";
import { fill, h, notify } from "./dom.js";
import { saveCsv } from "./download.js";
import { Queue, ask } from "./engine/index.js";
import { Layout, problem, quoted } from "./pieces.js";

/** @import { Piece, Reply, Request } from "./engine/messages.js" */

/**
 * @typedef {object} Tab
 * @property {HTMLElement} form
 * @property {{fractions: boolean, full: boolean}} state
 * @property {HTMLElement[]} [switches] Controls for the look of the answer.
 * @property {(signal: AbortSignal) => Promise<void>} [prepare] Asks the engine what the form needs.
 * @property {() => Request[]} requests Called after each change, once it is prepared.
 * @property {(pieces: Piece[][]) => Piece[]} [arrange] Given the pieces of each request.
 * @property {(piece: Piece) => boolean} [startsOpen] Whether a piece is unfolded at first.
 * @property {(reply: Reply) => void} [onReply] Given the reply to the first request.
 * @property {string} [empty] What to say when there is nothing to ask.
 */

/** A chart has margins of its own, which the page lets stick out. */
const CHART_MARGINS = 48;
/** The pixels between the margins of A4, which is narrower than Letter, with a little to spare. */
const PAPER_WIDTH = 660;

// A handout has the whole working, whether or not it is unfolded on the screen.
addEventListener("beforeprint", () => {
  for (const folded of document.querySelectorAll(".report :is(.of-diagram, .of-working):not([open])")) {
    folded.toggleAttribute("open");
    addEventListener("afterprint", () => folded.removeAttribute("open"), { once: true });
  }
  // Paper does not scroll, so a wide table must shrink.
  for (const table of document.querySelectorAll("table")) {
    table.style.setProperty("--fit", String(Math.min(1, PAPER_WIDTH / table.offsetWidth)));
  }
});

export class Answers {
  #tab;
  #queue = new Queue();
  #layout = new Layout();
  #width = 0;
  #isStopped = false;
  /** @type {HTMLElement | undefined} */
  #said;
  #progress = h("span");
  #problems = h("div");
  #report = h("div", { className: "report" });
  /** On a phone the answer is below the form, so its first words stay in sight there. */
  #glance = button("", () => this.element.scrollIntoView(), "glance");

  /** @param {Tab} tab */
  constructor(tab) {
    this.#tab = tab;
    const stop = button("Stop", () => this.#stopped(), "quiet");
    const csv = button("CSV", () => this.#download(), "quiet");
    csv.ariaLabel = "Download the answer as CSV";
    const switches = [
      ...(tab.switches ?? []),
      tick("Fractions", tab.state, "fractions"),
      tick("All rows", tab.state, "full"),
    ];
    this.element = h(
      "section",
      { className: "answers", ariaLabel: "Answer" },
      h(
        "div",
        { className: "toolbar" },
        ...switches,
        h(
          "span",
          {},
          csv,
          button("Print", () => print(), "quiet"),
        ),
      ),
      h("div", { className: "working-on", role: "status" }, this.#progress, stop),
      this.#problems,
      this.#report,
      this.#glance,
    );
    const isBelow = (/** @type {IntersectionObserverEntry} */ own) =>
      !own.isIntersecting && own.boundingClientRect.top > 0;
    const seen = (/** @type {IntersectionObserverEntry[]} */ entries) =>
      entries.forEach((own) => this.#glance.classList.toggle("wanted", isBelow(own)));
    new IntersectionObserver(seen, { rootMargin: "0px 0px -180px 0px" }).observe(this.element);
    const resized = () => this.element.isConnected && !this.#isStopped && this.#width !== this.#room() && this.update();
    new ResizeObserver(resized).observe(this.#report);
  }

  /** The width for charts, in steps, so that they are not drawn anew for each pixel. */
  #room() {
    return Math.floor(this.#report.clientWidth / 10) * 10;
  }

  update() {
    const { state } = this.#tab;
    [this.#width, this.#isStopped] = [this.#room(), false];
    /** @type {Request["look"]} */
    const look = { format: "pieces", width: this.#width + CHART_MARGINS, full: state.full };

    this.element.classList.toggle("with-fractions", state.fractions);
    this.element.ariaBusy = "true";
    this.#progress.textContent = "Working…";
    this.#queue.add(async (signal) => {
      await this.#tab.prepare?.(signal);
      const requests = this.#tab.requests().map((request) => ({ ...request, look: { ...look, ...request.look } }));
      // A later edit must not change a request that waits for its turn.
      if (!signal.aborted) await this.#answer(structuredClone(requests), signal);
    });
  }

  stop() {
    this.#isStopped = true;
    this.#queue.stop();
  }

  /**
   * @param {Request[]} requests
   * @param {AbortSignal} signal
   */
  async #answer(requests, signal) {
    /** @type {Reply[]} */
    const replies = [];
    for (const request of requests) {
      const reply = await ask(request, signal, (what, count) => {
        this.#progress.textContent = `Working… ${count.toLocaleString("en")} ${what}`;
      });
      replies.push(reply);
      if (reply.error) break;
    }
    const error = replies.at(-1)?.error;
    const pieces = replies.map((reply) => reply.pieces ?? []);
    const drawn = await this.#layout.draw(
      this.#tab.arrange?.(pieces) ?? pieces.flat(),
      this.#tab.startsOpen ?? (() => false),
    );
    // An error in what has been edited since would point at the wrong place.
    if (signal.aborted || (error && this.#queue.isWaiting)) return;
    const isStale = Boolean(replies[0]?.error);
    if (!isStale)
      fill(this.#report, ...drawn, requests.length === 0 && h("p", { className: "empty" }, this.#tab.empty));
    // The playground always asks for a strategy, and most programs have none.
    const warnings = (replies[0]?.warnings ?? []).filter(({ param }) => param !== "strategy");
    this.#settle(isStale, error && problem(error, "error"), ...warnings.map((each) => problem(each, "warning")));
    this.#sayAtControl(error);
    if (!this.#queue.isWaiting) this.#tab.onReply?.(replies[0] ?? {});
  }

  /**
   * On a phone the answer is out of sight, so an error is also shown under the control that it is about.
   * @param {import("./engine/messages.js").Problem | undefined} error
   */
  #sayAtControl(error) {
    this.#said?.remove();
    if (!error?.param) return;
    const control = this.#tab.form.querySelector(`[data-param="${CSS.escape(plainName(error.param))}"]`);
    const label = control?.querySelector("span")?.textContent ?? control?.textContent;
    this.#said = h(
      "p",
      { className: "fault" },
      ...quoted(error.message.replace(`\`${error.param}\``, () => `${label}`)),
    );
    control?.after(this.#said);
    control?.closest("details")?.setAttribute("open", "");
  }

  /**
   * @param {boolean} isStale
   * @param {import("./dom.js").Child[]} problems
   */
  #settle(isStale, ...problems) {
    const hasOld = isStale && this.#report.childElementCount > 0;
    fill(
      this.#problems,
      ...problems,
      hasOld && h("p", { className: "hint" }, "Below is the answer to an earlier question."),
    );
    this.#report.classList.toggle("stale", isStale);
    this.#report.inert = isStale;
    const said = (/** @type {string} */ kind) =>
      [...this.element.querySelectorAll(kind)].map((own) => /** @type {HTMLElement} */ (own).innerText).join(" · ");
    const words = isStale ? said(".problem") : said(".lead") || said(".headline");
    fill(this.#glance, h("span", {}, `↓ ${words || "The answer"}`));
    this.element.ariaBusy = `${this.#queue.isWaiting}`;
  }

  #stopped() {
    this.stop();
    this.#settle(
      true,
      h(
        "div",
        { className: "problem" },
        "Stopped. ",
        button("Run again", () => this.update()),
      ),
    );
  }

  async #download() {
    const requests = this.#tab.requests();
    if (requests.length === 0) return notify("There is no answer to download yet.");
    if (this.element.ariaBusy === "true") return notify("The answer is not ready yet.");
    for (const { question } of requests) {
      const { text, error } = await ask({ question, look: { format: "csv" } });
      const swept = question.sweep?.map(([name]) => ` by ${name}`).join("") ?? "";
      if (text === undefined) return notify(`There is no answer to download: ${error?.message}.`);
      saveCsv(text, `oddsmith ${question.command}${swept}`);
    }
  }
}
