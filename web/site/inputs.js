// The files, the paste and the key. Each change makes a new report.

const DEMO_NAME = "demo.tar.gz";
/** How an error or a notice says that an input needs a key. */
const LOCKED = "is encrypted with age";

const pasteBox = byId("paste", HTMLTextAreaElement);
const fileChooser = byId("files", HTMLInputElement);
const keyBox = byId("key", HTMLTextAreaElement);
const keyChooser = byId("key-file", HTMLInputElement);
const levelChooser = byId("level", HTMLSelectElement);

/** @type {File[]} */
let chosenFiles = [];
/** @type {File | undefined} */
let demoFile;
/** @type {Key | undefined} The last one that could be read. */
let acceptedKey;

/** @returns {File[]} */
function allInputs() {
  return pasteBox.value.trim() ? [...chosenFiles, new File([pasteBox.value], "paste.txt")] : chosenFiles;
}

/** @param {Key} [newKey] */
async function analyse(newKey) {
  stopTask();
  clearResult();
  const unlockForm = byId("unlock");
  if (!newKey) unlockForm.hidden = true;
  /** @type {Task} */
  const task = { action: "analyse", files: allInputs(), level: levelChooser.value, key: newKey ?? acceptedKey };
  if (task.files.length === 0) return;
  const { result, error } = await runTask(task, "Analysing");
  if (error?.includes(LOCKED)) unlockForm.hidden = false;
  if (!result || !("html" in result)) return;
  acceptedKey = task.key;
  unlockForm.hidden = !result.notices.some((notice) => notice.includes(LOCKED));
  showResult(task, result);
  (unlockForm.hidden ? byId("result") : unlockForm).scrollIntoView();
}

/** @param {File[]} files */
function setFiles(files) {
  chosenFiles = files;
  /** @type {(file: File) => HTMLLIElement} */
  const row = (file) => {
    const remove = element("button", { type: "button", textContent: "×", ariaLabel: `Remove ${file.name}` });
    remove.addEventListener("click", () => {
      setFiles(chosenFiles.filter((other) => other !== file));
      byId("choose").focus();
      analyse();
    });
    const item = element("li", { textContent: `${file.name} (${sizeInWords(file.size)})` });
    item.append(remove);
    return item;
  };
  byId("chosen").replaceChildren(...files.map(row));
}

/** The demo's invented faults must never be mixed into someone's own report. */
function dropDemo() {
  if (demoFile && chosenFiles.includes(demoFile)) setFiles([]);
}

/** @param {File[]} files */
function addFiles(files) {
  if (files.length === 0) return;
  dropDemo();
  /** @type {(old: File) => boolean} */
  const isRepeated = (old) => files.some((file) => file.name === old.name && file.size === old.size && file.lastModified === old.lastModified);
  setFiles([...chosenFiles.filter((old) => !isRepeated(old)), ...files]);
  analyse();
}

/** @param {DragEvent} event */
function onDrag(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dragging", event.type === "dragover");
  if (event.type !== "drop") return;
  const folder = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).find((entry) => entry?.isDirectory);
  if (folder) showError(`${folder.name} is a folder. Give the bundle as it came, or pack the folder with zip or tar.`);
  else if (event.target instanceof Element && event.target.closest("#unlock")) keyChooser.files = event.dataTransfer.files;
  else addFiles([...event.dataTransfer.files]);
}

for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) addEventListener(type, onDrag);
byId("choose").addEventListener("click", () => fileChooser.click());
fileChooser.addEventListener("change", () => {
  addFiles([...(fileChooser.files ?? [])]);
  fileChooser.value = "";
});
byId("demo").addEventListener("click", async () => {
  showStatus("Loading…");
  demoFile = new File([await embedded("demo")], DEMO_NAME);
  pasteBox.value = "";
  setFiles([demoFile]);
  analyse();
});
pasteBox.addEventListener("input", dropDemo);
levelChooser.addEventListener("change", () => analyse());
byId("inputs").addEventListener("submit", (event) => {
  event.preventDefault();
  analyse();
  if (allInputs().length === 0) showError("Choose a file or paste some output first.");
});
keyBox.addEventListener("input", () => (keyChooser.value = ""));
byId("unlock").addEventListener("submit", (event) => {
  event.preventDefault();
  const file = keyChooser.files?.[0] ?? new Blob([`${keyBox.value.trim()}\n`]);
  analyse({ file, passphrase: byId("passphrase", HTMLInputElement).value });
});
