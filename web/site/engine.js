// Runs tasks in a worker. All that it needs is in the page, so that nothing is ever fetched.

/** A file is held twice, as the browser's bytes and as the module's, and the module can address 4 GiB. */
const MAX_INPUT_BYTES = 2 ** 30;
const MAX_KEY_BYTES = 2 ** 20;

const pageLoaded = new Promise((done) => addEventListener("DOMContentLoaded", done));

/**
 * A compressed file that the build put at the end of the page.
 * @param {string} name
 * @returns {Promise<Blob>}
 */
async function embedded(name) {
  await pageLoaded;
  const binary = atob(document.getElementById(`embedded-${name}`)?.textContent ?? "");
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Blob([bytes]);
}

/**
 * @param {string} name
 * @returns {Promise<ArrayBuffer>}
 */
async function unpacked(name) {
  return new Response(new window["xz-decompress"].XzReadableStream((await embedded(name)).stream())).arrayBuffer();
}

/** @returns {Promise<{module: WebAssembly.Module, script: string}>} */
async function loadEngine() {
  try {
    const script = URL.createObjectURL(new Blob([await unpacked("worker")], { type: "text/javascript" }));
    return { script, module: await WebAssembly.compile(await unpacked("module")) };
  } catch (error) {
    throw new Error(`The analysis cannot start. Reload the page, in a current browser that has WebAssembly turned on. (${error})`, { cause: error });
  }
}

const engine = loadEngine();

/**
 * @param {number} bytes
 * @returns {string}
 */
function sizeInWords(bytes) {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(power > 2 ? 2 : 1))} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

/**
 * @param {Task} task
 * @param {AbortSignal} signal
 * @param {(entries: number) => void} onProgress
 * @returns {Promise<Analysis | MaskedBundle>}
 */
async function runInWorker(task, signal, onProgress) {
  const bytes = task.files.reduce((sum, file) => sum + file.size, 0);
  if (bytes > MAX_INPUT_BYTES) {
    throw new Error(
      `The input is ${sizeInWords(bytes)}, and this page can hold ${sizeInWords(MAX_INPUT_BYTES)}. Compress it, or use the talosdiag program, which streams it.`,
    );
  }
  if (task.key && task.key.file.size > MAX_KEY_BYTES) throw new Error("That file is too large to be an age or SSH private key.");
  const { module, script } = await engine;
  signal.throwIfAborted();
  const worker = new Worker(script);
  try {
    return await new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      worker.onerror = (event) => reject(new Error(`The analysis stopped: ${event.message ?? "the browser refused to run it"}`));
      worker.onmessage = (/** @type {MessageEvent<Reply>} */ { data }) => {
        if ("entries" in data) onProgress(data.entries);
        else if ("error" in data) reject(new Error(data.error));
        else resolve(data.result);
      };
      worker.postMessage({ module, task });
    });
  } finally {
    worker.terminate();
  }
}
