// The workflow's inputs, checked before anything is fetched.
import { resolve } from "node:path";
import * as core from "@actions/core";

const OUTLETS = ["comment", "artifact", "labels"];

/** @typedef {ReturnType<typeof readSettings>} Settings */

export function readSettings() {
  const identity = core.getInput("identity");
  for (const line of identity.split(/\r?\n/).filter((line) => line.trim())) core.setSecret(line);
  const signatures = core.getInput("signatures");
  return {
    binary: input("binary"),
    labels: flag("labels"),
    labelPrefix: core.getInput("label_prefix", { trimWhitespace: false }),
    artifact: flag("artifact"),
    redact: oneOf("redact", input("redact"), ["standard", "strict"]),
    signatures: signatures && resolve(signatures),
    ignore: words("ignore"),
    identity,
    publishDecrypted: words("publish-decrypted").map((word) => oneOf("publish-decrypted", word, OUTLETS)),
    maxAttachments: number("max-attachments", 0, 50),
    maxMegabytes: number("max-megabytes", 1, 1024),
    timeoutSeconds: number("timeout-seconds", 1, 3600),
  };
}

/**
 * An address that the runner sets. There is no default, so that a run can never reach a server that it was not given.
 * @param {"GITHUB_SERVER_URL" | "GITHUB_API_URL"} name
 */
export function address(name) {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set`);
  return value;
}

/** @param {string} name */
const input = (name) => core.getInput(name.replaceAll("-", "_"));

/** @param {string} name */
const words = (name) => input(name).match(/[^\s,]+/g) ?? /** @type {string[]} */ ([]);

/** @param {string} name */
const flag = (name) => oneOf(name, input(name).toLowerCase(), ["true", "false"]) === "true";

/** @param {string} name @param {string} value @param {string[]} allowed */
function oneOf(name, value, allowed) {
  if (!allowed.includes(value)) throw new Error(`The input ${name} takes ${allowed.join(" or ")}, not "${value}"`);
  return value;
}

/** @param {string} name @param {number} least @param {number} most */
function number(name, least, most) {
  const text = input(name);
  if (!/^\d+$/.test(text) || Number(text) < least || Number(text) > most) {
    throw new Error(`The input ${name} takes a whole number from ${least} to ${most}, not "${text}"`);
  }
  return Number(text);
}
