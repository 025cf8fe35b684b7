// Runs the engine off the page's thread.

const PAUSE_MS = 100;
const GLUE = "../../wasm/oddsmith.js";

/** @type {Promise<(request: string) => string> | undefined} */
let started;

/** @param {WebAssembly.Module} module */
async function start(module) {
  const glue = await import(GLUE);
  await glue.default({ module_or_path: module });
  return glue.answer;
}

let lastHeard = 0;

/** @type {import("./messages.js").Listener} */
function reportProgress(what, count) {
  if (performance.now() - lastHeard < PAUSE_MS) return;
  lastHeard = performance.now();
  self.postMessage({ progress: { what, count } });
}

// The engine finds it by its name.
Object.assign(self, { reportProgress });

self.onmessage = async ({ data }) => {
  try {
    const answer = await (started ??= start(data.module));
    self.postMessage({ reply: answer(data.request) });
  } catch (error) {
    self.postMessage({ crash: String(error) });
  }
};
