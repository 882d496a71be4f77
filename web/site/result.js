// Shows a report, and hands it over in each form.

const GITHUB_LIMIT_BYTES = 25e6;
const DOWNLOAD_PATIENCE_MS = 60_000;

/**
 * @param {string} name
 * @returns {string}
 */
function stemOf(name) {
  return name.replace(/(?<!^)(\.(zip|tar|log|age|txt))*\.[a-z]\w{0,4}$/i, "");
}

/**
 * @param {Blob} content
 * @param {string} name
 */
function download(content, name) {
  const href = URL.createObjectURL(content);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_PATIENCE_MS);
}

/**
 * @param {string} markdown
 * @param {string} stem
 */
async function copyMarkdown(markdown, stem) {
  try {
    await navigator.clipboard.writeText(markdown);
    showStatus("Copied the Markdown for an issue.");
  } catch {
    download(new Blob([markdown], { type: "text/markdown" }), `${stem}-report.md`);
    showStatus("The browser does not allow copying here, so the Markdown was downloaded.");
  }
}

/**
 * @param {Task} task
 * @param {File} file
 */
async function downloadMasked(task, file) {
  const { result } = await runTask({ ...task, action: "mask", files: [file] }, "Masking");
  if (!result || !("zip" in result)) return;
  download(result.zip, `${stemOf(file.name)}-masked.zip`);
  showStatus(result.summary);
  if (result.zip.size > GITHUB_LIMIT_BYTES) {
    showError("The copy is over 25 MB, the most that GitHub takes as an attachment. Collect fewer nodes, or attach the report.");
  }
}

/**
 * The frame has no origin, so the report can reach neither this page nor the key in it.
 * @param {string} html
 * @returns {HTMLIFrameElement}
 */
function framed(html) {
  const frame = element("iframe", { title: "The report", allow: "clipboard-write *" });
  frame.sandbox.add("allow-scripts", "allow-popups", "allow-popups-to-escape-sandbox");
  // Ahead of the report's own policy, which would refuse it.
  const script = element("script", { text: byId("frame-script").textContent ?? "" });
  frame.srcdoc = html.replace("<head>", () => `<head>${script.outerHTML}`);
  return frame;
}

function clearResult() {
  byId("result").hidden = true;
  byId("report").replaceChildren();
}

/**
 * @param {Task} task
 * @param {Analysis} analysis
 */
function showResult(task, analysis) {
  const stem = stemOf(task.files[0].name);
  const isMasked = task.level !== "none";
  byId("credentials").hidden = analysis.credentials.length === 0;
  byId("credential-list").replaceChildren(...analysis.credentials.map((text) => element("li", { textContent: text })));
  byId("unmasked").hidden = isMasked;
  byId("save-html").onclick = () => download(new Blob([analysis.html], { type: "text/html" }), `${stem}-report.html`);
  byId("save-json").onclick = () => download(new Blob([analysis.json], { type: "application/json" }), `${stem}-report.json`);
  byId("copy-markdown").onclick = () => copyMarkdown(analysis.markdown, stem);
  /** @type {(file: File) => HTMLButtonElement} */
  const copyButton = (file) =>
    element("button", { type: "button", textContent: `Download a masked copy of ${file.name}`, onclick: () => downloadMasked(task, file) });
  byId("copies").replaceChildren(...(isMasked ? task.files.map(copyButton) : []));
  byId("report").replaceChildren(framed(analysis.html));
  byId("result").hidden = false;
  showStatus("The report is ready.");
}
