// GitHub's REST API, for one issue.
import * as core from "@actions/core";
import { context, getOctokit } from "@actions/github";
import { retry } from "@octokit/plugin-retry";
import { throttling } from "@octokit/plugin-throttling";
import { isMarked } from "./comment.js";
import { address } from "./settings.js";

const MAX_WAIT_SECONDS = 180;
const REQUEST_SECONDS = 30;
const MAX_PAGES = 30;

/** @typedef {{ id: number, body?: string | null, html_url: string, user: { login: string, type: string } | null }} Entry */

/** @param {unknown} error */
export const statusOf = (error) => (error instanceof Error && "status" in error ? Number(error.status) : undefined);

/** @param {unknown} error */
export function explained(error) {
  const [status, message] = [statusOf(error), error instanceof Error ? error.message : String(error)];
  if (!status) return message;
  const hint = status === 403 && !/rate limit/i.test(message) ? " The job needs the permission `issues: write`." : "";
  return `GitHub's API answered ${status}: ${message.slice(0, 300)}.${hint}`;
}

/** @param {number} seconds @param {unknown} _request @param {unknown} _client @param {number} retries */
function waitsOutLimit(seconds, _request, _client, retries) {
  const waits = seconds <= MAX_WAIT_SECONDS && retries < 2;
  core.info(`Rate limited for ${seconds} s: ${waits ? "waiting" : "giving up"}.`);
  return waits;
}

export class IssueApi {
  #issue = { ...context.repo, issue_number: context.issue.number };
  #client = getOctokit(
    core.getInput("token", { required: true }),
    {
      baseUrl: address("GITHUB_API_URL"),
      userAgent: "talosdiag-action",
      throttle: { onRateLimit: waitsOutLimit, onSecondaryRateLimit: waitsOutLimit },
      // A rate limit is the other plugin's to wait out, for as long as GitHub asks.
      retry: { retries: 2, doNotRetry: [400, 401, 403, 404, 410, 422, 429, 451] },
    },
    throttling,
    retry,
    timeLimit,
  );

  /** As it is now, since the event may have waited in a queue. Nothing if it has been deleted. */
  async issue() {
    try {
      return (await this.#client.rest.issues.get(this.#issue)).data;
    } catch (error) {
      if (statusOf(error) === 410) return undefined;
      throw error;
    }
  }

  /** @returns {Promise<Entry[]>} Oldest first. */
  async comments() {
    let pages = 0;
    return this.#client.paginate(this.#client.rest.issues.listComments, { ...this.#issue, per_page: 100 }, (page) => {
      if (++pages > MAX_PAGES) throw new Error(`The issue has over ${MAX_PAGES} pages of comments`);
      return page.data;
    });
  }

  /** Anybody can copy the marker, so the author counts too. */
  async ownComments() {
    const marked = (await this.comments()).filter((comment) => isMarked(comment.body));
    const login = marked.some((comment) => comment.user?.type !== "Bot") ? await this.#login() : undefined;
    return marked.filter(({ user }) => (login ? user?.login === login : user?.type === "Bot"));
  }

  /** Only a person's token has one. */
  async #login() {
    try {
      return (await this.#client.rest.users.getAuthenticated()).data.login;
    } catch (error) {
      if (statusOf(error) === 403 && !/rate limit/i.test(String(error))) return undefined;
      throw error;
    }
  }

  /** @param {string} body @returns {Promise<Entry>} */
  async create(body) {
    const post = async () => (await this.#client.rest.issues.createComment({ ...this.#issue, body, request: { retries: 0 } })).data;
    try {
      return await post();
    } catch (error) {
      if ((statusOf(error) ?? 0) < 500) throw error;
      // The comment may have been stored before the error, and a blind retry would double it.
      return (await this.ownComments())[0] ?? post();
    }
  }

  /** @param {Entry} comment @param {string} body @returns {Promise<Entry>} */
  async update(comment, body) {
    try {
      return (await this.#client.rest.issues.updateComment({ ...context.repo, comment_id: comment.id, body })).data;
    } catch (error) {
      if (statusOf(error) === 404) return this.create(body);
      throw error;
    }
  }

  /** @param {Entry} comment */
  async remove(comment) {
    await this.#client.rest.issues.deleteComment({ ...context.repo, comment_id: comment.id }).catch((error) => {
      if (statusOf(error) !== 404) throw error;
    });
  }

  /** @param {string[]} labels */
  async label(labels) {
    await this.#client.rest.issues.addLabels({ ...this.#issue, labels });
  }
}

/** @type {NonNullable<Parameters<typeof getOctokit>[2]>} */
function timeLimit(client) {
  const { fetch } = client.request.endpoint.DEFAULTS.request ?? {};
  client.hook.before("request", (options) => {
    /** @param {string} url @param {RequestInit} init */
    options.request.fetch = (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_SECONDS * 1000) });
  });
}
