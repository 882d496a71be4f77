// Does one task and is then ended, which is the only way to give WebAssembly's memory back.

const PROGRESS_INTERVAL_MS = 100;
const NO_MEMORY = "This is more than the browser can hold. Give fewer nodes or smaller files, or use the talosdiag program, which streams them.";

let entriesRead = 0;
let lastProgress = -Infinity;
let panicMessage = "";

/** @param {Reply} message */
function reply(message) {
  postMessage(message);
}

/** Called by the module. */
function onEntry() {
  entriesRead += 1;
  if (performance.now() - lastProgress < PROGRESS_INTERVAL_MS) return;
  lastProgress = performance.now();
  reply({ entries: entriesRead });
}

/**
 * Called by the module.
 * @param {string} message
 */
function onPanic(message) {
  panicMessage = message;
}

/**
 * @param {Blob} file
 * @param {string} name
 * @returns {Promise<Uint8Array>}
 */
async function bytesOf(file, name) {
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch (error) {
    if (error instanceof RangeError) throw error;
    throw new Error(`${name} cannot be read. If it has changed or moved since you chose it, choose it again.`, { cause: error });
  }
}

/**
 * @param {WebAssembly.Module} module
 * @param {Task} task
 * @returns {Promise<Analysis | MaskedBundle>}
 */
async function perform(module, { action, files, level, key }) {
  await wasm_bindgen({ module_or_path: module });
  const job = new wasm_bindgen.Job(level);
  if (key) job.unlock(await bytesOf(key.file, "The key"), key.passphrase);
  for (const file of files) job.add(file.name, await bytesOf(file, file.name));
  if (action === "analyse") return JSON.parse(job.analyse());
  const copy = job.mask();
  const summary = copy.summary();
  return { summary, zip: new Blob([copy.intoZip()], { type: "application/zip" }) };
}

/**
 * @param {unknown} error
 * @returns {string}
 */
function causeOf(error) {
  // A trap without a panic is a failed allocation, and so is a vector that outgrows 32 bits.
  const isTrap = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
  if (panicMessage && !panicMessage.includes("capacity overflow")) return `talosdiag has a bug, which this input found: ${panicMessage}`;
  return isTrap ? NO_MEMORY : error instanceof Error ? error.message : String(error);
}

onmessage = ({ data }) =>
  perform(data.module, data.task).then(
    (result) => reply({ result }),
    (error) => reply({ error: causeOf(error) }),
  );
