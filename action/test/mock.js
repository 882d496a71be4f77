// GitHub on loopback: one issue, its comments and labels, and attachments behind a redirect.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const TOKEN = "mock-job-token";
export const ISSUE = "/api/repos/orchard/cluster/issues/7";
export const BOT = { login: "github-actions[bot]", type: "Bot" };
export const person = (login) => ({ login, type: "User" });

export function send(response, status, body, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

export class Mock {
  requests = [];
  comments = [];
  labels = [];
  tokenUser = BOT;
  #files = new Map();
  #faults = [];
  #lastId = 100;

  static async start(test) {
    const mock = new Mock();
    const server = createServer((request, response) => mock.#serve(request, response)).listen(0, "127.0.0.1");
    await once(server, "listening");
    test.after(() => server.close().closeAllConnections());
    mock.url = `http://127.0.0.1:${server.address().port}`;
    mock.issue = { id: 1, number: 7, body: null, user: person("reporter"), html_url: `${mock.url}/orchard/cluster/issues/7` };
    return mock;
  }

  /** Returns the link that GitHub's editor inserts. The content is bytes, or a function that answers the request. */
  attach(name, content, place = "user-attachments") {
    const id = String(++this.#lastId);
    this.#files.set(id, content);
    return `[${name}](${this.url}/${place}/files/${id}/${name})`;
  }

  comment(body, user = this.issue.user) {
    const id = ++this.#lastId;
    this.comments.push({ id, body, user, html_url: `${this.issue.html_url}#issuecomment-${id}` });
    return this.comments.at(-1);
  }

  /** Answers the next requests that fit, in place of the usual answer. */
  fault(method, path, answer, times = 1) {
    this.#faults.push({ method, path, answer, times });
  }

  get answers() {
    return this.comments.filter((comment) => comment.user === this.tokenUser);
  }

  get writes() {
    return this.requests.filter((request) => request.method !== "GET").map((request) => request.method);
  }

  get downloads() {
    return this.requests.filter((request) => !request.path.startsWith("/api/"));
  }

  async #serve(request, response) {
    const { method, headers } = request;
    const url = new URL(request.url, this.url);
    const path = url.pathname;
    const body = method === "POST" || method === "PATCH" ? await json(request) : undefined;
    this.requests.push({ method, path, headers, query: url.search, at: Date.now() });
    const fault = this.#faults.find((fault) => fault.method === method && fault.path.test(path) && fault.times-- > 0);
    if (fault) return fault.answer(response, body);
    if (!path.startsWith("/api/")) return this.#serveFile(path, response);
    if (headers.authorization !== `token ${TOKEN}`) return send(response, 401, { message: "Bad credentials" });
    if (body?.body?.length > 65_536) return send(response, 422, { message: "Body is too long (maximum is 65536 characters)" });
    this.#serveApi(`${method} ${path}`, url, body, response);
  }

  #serveFile(path, response) {
    const linked = /\/files\/(\d+)\//.exec(path)?.[1];
    if (this.#files.has(linked)) return response.writeHead(302, { location: `${this.url}/storage/${linked}?signature=abc` }).end();
    const content = this.#files.get(/^\/storage\/(\d+)$/.exec(path)?.[1]);
    if (content === undefined) return response.writeHead(404).end();
    return typeof content === "function" ? content(response) : response.end(content);
  }

  #serveApi(route, url, body, response) {
    const comment = this.comments.find(({ id }) => route.endsWith(`/issues/comments/${id}`));
    if (route === `GET ${ISSUE}`) return send(response, 200, this.issue);
    if (route === `GET ${ISSUE}/comments`) return this.#servePage(url, response);
    if (route === `POST ${ISSUE}/comments`) return send(response, 201, this.comment(body.body, this.tokenUser));
    if (route === `POST ${ISSUE}/labels`) {
      this.labels.push(...body.labels);
      return send(response, 200, this.labels.map((name) => ({ name })));
    }
    if (route === "GET /api/user") {
      return this.tokenUser === BOT ? send(response, 403, { message: "Resource not accessible by integration" }) : send(response, 200, this.tokenUser);
    }
    if (comment && route.startsWith("PATCH ")) return send(response, 200, Object.assign(comment, body));
    if (comment && route.startsWith("DELETE ")) {
      this.comments = this.comments.filter((other) => other !== comment);
      return response.writeHead(204).end();
    }
    send(response, 404, { message: "Not Found" });
  }

  #servePage(url, response) {
    const size = Math.min(Number(url.searchParams.get("per_page") ?? 30), 100);
    const page = Number(url.searchParams.get("page") ?? 1);
    url.searchParams.set("page", page + 1);
    const headers = page * size < this.comments.length ? { link: `<${url}>; rel="next"` } : {};
    send(response, 200, this.comments.slice((page - 1) * size, page * size), headers);
  }
}
