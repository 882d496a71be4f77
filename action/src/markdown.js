// The little of Markdown's structure that the Action needs: which lines lie in a code block.

/**
 * @param {string} text
 * @returns {Generator<{ line: string, fenced: boolean }>} A fence counts as part of its block.
 */
export function* lines(text) {
  let open = "";
  for (const line of text.split(/\r?\n/)) {
    const [, fence = "", rest = ""] = /^ {0,3}(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    const wasOpen = open !== "";
    if (!wasOpen && !(fence.startsWith("`") && rest.includes("`"))) open = fence;
    else if (wasOpen && fence.startsWith(open) && !rest.trim()) open = "";
    yield { line, fenced: wasOpen || open !== "" };
  }
}

/**
 * The leading sections of a report that fit, so that no code block or fold stays open.
 * @param {string} report @param {number} maxBytes
 */
export function leadingSections(report, maxBytes) {
  if (Buffer.byteLength(report) <= maxBytes) return report;
  const ending = "\n*The rest is left out to fit a comment.*\n";
  let [kept, read, bytes, folds] = ["", "", ending.length, 0];
  for (const { line, fenced } of lines(report)) {
    if (bytes > maxBytes) break;
    if (!fenced && folds === 0 && /^(### |<details>|\| Node )/.test(line)) kept = read;
    if (!fenced) folds += Number(line.startsWith("<details>")) - Number(line.startsWith("</details>"));
    read += `${line}\n`;
    bytes += Buffer.byteLength(line) + 1;
  }
  return kept && kept + ending;
}
