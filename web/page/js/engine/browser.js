// Asks the engine in WebAssembly. Its work cannot be interrupted, so a cancelled worker is ended and replaced.

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;
/** @type {Worker | undefined} */
let idle;

async function compile() {
  const response = await fetch(new URL("../../wasm/oddsmith_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`the engine could not be loaded (status ${response.status})`);
  // Streaming would need a host that knows the type of a .wasm file.
  return WebAssembly.compile(await response.arrayBuffer());
}

/** @type {import("./messages.js").Ask} */
export async function ask(request, signal, listener) {
  const module = await (compiled ??= compile()).catch((error) => {
    compiled = undefined;
    throw error;
  });
  signal.throwIfAborted();
  const worker = idle ?? new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  idle = undefined;
  return new Promise((resolve, reject) => {
    /** @param {string} reason */
    const end = (reason) => {
      worker.terminate();
      reject(new Error(reason));
    };
    const cancel = () => end("cancelled");
    signal.addEventListener("abort", cancel);
    worker.onerror = () => end("the engine could not be started in this browser");
    worker.onmessage = ({ data }) => {
      if (data.progress) return listener(data.progress.what, data.progress.count);
      if (data.crash) return end(`this is too large for the browser (${data.crash}); the command line has more room`);
      signal.removeEventListener("abort", cancel);
      idle?.terminate();
      idle = worker;
      resolve(JSON.parse(data.reply));
    };
    worker.postMessage({ module, request: JSON.stringify(request) });
  });
}
