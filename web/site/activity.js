// One task at a time, with its progress, its cancel button and its error.

/** @type {AbortController | undefined} */
let running;

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`the page lacks #${id}`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

/** @param {string} text */
function showStatus(text) {
  byId("status").textContent = text;
}

/** @param {string} text Empty to take the error away. */
function showError(text) {
  Object.assign(byId("error"), { textContent: text, hidden: !text });
}

/** @param {boolean} isBusy */
function showBusy(isBusy) {
  byId("progress").hidden = byId("cancel").hidden = !isBusy;
}

function stopTask() {
  running?.abort();
  showBusy(false);
  showStatus("");
  showError("");
}

/**
 * Replaces the task that is running. Gives neither a result nor an error if it is itself replaced or cancelled.
 * @param {Task} task
 * @param {string} doing
 * @returns {Promise<{result?: Analysis | MaskedBundle, error?: string}>}
 */
async function runTask(task, doing) {
  stopTask();
  const { signal } = (running = new AbortController());
  showBusy(true);
  showStatus(`${doing}…`);
  /** @type {(entries: number) => void} */
  const onProgress = (entries) => showStatus(`${doing}: ${entries.toLocaleString("en")} ${entries === 1 ? "file" : "files"} read…`);
  const outcome = await runInWorker(task, signal, onProgress).then(
    (result) => ({ result, error: undefined }),
    (error) => ({ error: String(error.message) }),
  );
  if (signal.aborted) return {};
  stopTask();
  showError(outcome.error ?? "");
  return outcome;
}

byId("cancel").addEventListener("click", () => {
  stopTask();
  showStatus("Cancelled.");
  byId("analyse").focus();
});
engine.catch((error) => showError(error.message));
