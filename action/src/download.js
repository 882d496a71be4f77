// Fetches an attachment. No request carries a token: a public repository's files need none.
import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { HttpClient } from "@actions/http-client";
import { redirectTarget } from "./addresses.js";

const MAX_REDIRECTS = 5;
const ATTEMPTS = 3;

/** @typedef {{ server: string, maxMegabytes: number, timeoutSeconds: number }} Limits */

/** Why a file was not read, in words that hold nothing of the issue's. */
export class Unread extends Error {
  /** @param {string} reason @param {boolean} mayPass Whether another run could succeed. @param {number} [waitSeconds] */
  constructor(reason, mayPass, waitSeconds = 0) {
    super(reason);
    this.mayPass = mayPass;
    this.waitSeconds = waitSeconds;
  }
}

/** @param {string} url @param {string} path @param {Limits} limits */
export async function download(url, path, limits) {
  const milliseconds = limits.timeoutSeconds * 1000;
  const [signal, deadline] = [AbortSignal.timeout(milliseconds), Date.now() + milliseconds];
  const late = new Unread(`it took over ${limits.timeoutSeconds} s to download`, true);
  const timedOut = new Promise((_, reject) => signal.addEventListener("abort", () => reject(late)));
  for (let attempt = 1; ; attempt++) {
    const client = new HttpClient("talosdiag-action", [], { allowRedirects: false, socketTimeout: milliseconds + 1000 });
    try {
      return await Promise.race([timedOut, save(client, url, path, limits, signal)]);
    } catch (error) {
      await rm(path, { force: true });
      const unread = error instanceof Unread ? error : new Unread("the connection failed", true);
      const wait = Math.max(unread.waitSeconds, attempt) * 1000;
      if (!unread.mayPass || attempt === ATTEMPTS || Date.now() + wait >= deadline) throw unread;
      await sleep(wait);
    } finally {
      client.dispose();
    }
  }
}

/** @param {HttpClient} client @param {string} url @param {string} path @param {Limits} limits @param {AbortSignal} signal */
async function save(client, url, path, limits, signal) {
  const message = await follow(client, url, limits.server, signal);
  const maxBytes = limits.maxMegabytes * 2 ** 20;
  const tooLarge = new Unread(`it is over ${limits.maxMegabytes} MiB`, false);
  if (Number(message.headers["content-length"]) > maxBytes) {
    message.destroy();
    throw tooLarge;
  }
  let bytes = 0;
  /** @param {AsyncIterable<Buffer>} chunks */
  async function* capped(chunks) {
    for await (const chunk of chunks) {
      bytes += chunk.length;
      if (bytes > maxBytes) throw tooLarge;
      yield chunk;
    }
  }
  await pipeline(message, capped, createWriteStream(path), { signal }).catch((error) => {
    throw bytes > maxBytes ? tooLarge : error;
  });
}

/** @param {HttpClient} client @param {string} url @param {string} server @param {AbortSignal} signal */
async function follow(client, url, server, signal) {
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    signal.throwIfAborted();
    const { message } = await client.get(url);
    const { statusCode: status = 0, headers } = message;
    if (status === 200) return message;
    message.destroy();
    if (status < 300 || status >= 400 || !headers.location) {
      throw new Unread(`GitHub answered ${status}`, status === 429 || status >= 500, Number(headers["retry-after"]) || 0);
    }
    const target = redirectTarget(headers.location, url, server);
    if (!target) throw new Unread("it redirects to something other than GitHub's file storage", false);
    url = target;
  }
  throw new Unread("it redirects too often", false);
}
