// Analyses one post, and keeps what needed the identity apart from what anybody could read.
import { holdsOutput, isWorthSaying } from "./judge.js";

/** @typedef {import("./binary.js").Inputs} Inputs */
/** @typedef {{ inputs: Inputs, report: import("./binary.js").Report }} View */

/**
 * @typedef {object} Examined
 * @property {import("./binary.js").Credential[]} credentials Those that can be read without the identity.
 * @property {string[]} sealed The files that needed the identity.
 * @property {View} [open] Made without the identity, if it is worth saying.
 * @property {View} [decrypted]
 */

/**
 * @param {import("./binary.js").Binary} binary
 * @param {{ folder: string, text: string, files: string[] }} post
 * @param {boolean} hasIdentity
 * @returns {Examined}
 */
export function examine(binary, { folder, text, files }, hasIdentity) {
  /** @param {string[]} names @param {boolean} decrypts */
  function view(names, decrypts) {
    const inputs = { folder, names, decrypts };
    const report = binary.report(inputs);
    return report && { inputs, report };
  }
  /** @param {string} name @param {boolean} decrypts */
  const entries = (name, decrypts) => view([name], decrypts)?.report.files.length ?? 0;

  const plain = view([text, ...files], false);
  const isProse = files.length > 0 && !holdsOutput(view([text], false)?.report);
  /**
   * Prose would only be quoted back to its writer. It stays if nothing else can be read, for a report that says why.
   * @param {string[]} names @param {boolean} decrypts
   */
  const withText = (names, decrypts) => (isProse && names.length > 0 && view(names, decrypts)) || view([text, ...names], decrypts);

  // The encrypted file may lie inside an archive, so the test is whether the identity makes more of it readable.
  const sealed = hasIdentity && !plain?.report.complete ? files.filter((name) => entries(name, true) > entries(name, false)) : [];
  const rest = files.filter((name) => !sealed.includes(name));
  // With the sealed files in it, the report would ask the reporter to post them unencrypted.
  const open = sealed.length || isProse ? withText(rest, false) : plain;
  return {
    credentials: plain?.report.credentials ?? [],
    sealed,
    open: open && isWorthSaying(open.report, rest.length > 0) ? open : undefined,
    decrypted: sealed.length ? withText(files, true) : undefined,
  };
}
