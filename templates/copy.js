// Copy buttons. A frame or a browser may refuse the clipboard, and then the text is offered to copy by hand.

let toastTimer = 0;

/**
 * @param {string} text
 * @param {string} what
 * @returns {Promise<void>}
 */
async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    if (!copyBySelecting(text)) return;
  }
  const toast = all(document, "#_toast")[0];
  toast.textContent = `Copied ${what}`;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.textContent = ""), 2 * SECOND);
}

/**
 * The older way, which frames allow. If it fails too, the selected text stays open.
 * @param {string} text
 * @returns {boolean}
 */
function copyBySelecting(text) {
  const area = filled(document.createElement("textarea"), { readonly: "", "aria-label": "Text to copy" }, [text]);
  const dialog = document.createElement("dialog");
  const words = html("p", {}, "The browser does not let this page copy. The text is selected, so copy it yourself.");
  document.body.append(filled(dialog, { "aria-label": "Copy by hand" }, [words, area, button("Close", () => dialog.close())]));
  dialog.addEventListener("close", () => dialog.remove());
  dialog.showModal();
  area.select();
  const isCopied = document.execCommand("copy");
  if (isCopied) dialog.close();
  return isCopied;
}

function addCopyButtons() {
  for (const command of all(document, ".command")) {
    const text = command.querySelector("code")?.textContent ?? "";
    command.append(button("Copy", () => copy(text, "the command"), { "aria-label": `Copy ${text}` }));
  }
  for (const control of all(document, "#_markdown")) {
    control.hidden = false;
    control.addEventListener("click", () => copy(data.markdown, "the Markdown for an issue"));
  }
}
