// The server's API. The token travels only in a header.

const TOKEN = "verifield.token";

export class ApiError extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export const session = {
  /** What `/v1/me` said. */
  me: null,
  token: localStorage.getItem(TOKEN),
  onRefused: () => {},

  async signIn(token) {
    if (!/^[\x20-\x7e]+$/.test(token)) throw new ApiError("unauthorized", "That is no token.");
    this.me = await (await send("me", { token })).json();
    this.token = token;
    localStorage.setItem(TOKEN, token);
  },

  signOut() {
    this.me = this.token = null;
    localStorage.removeItem(TOKEN);
  },
};

const unreachable = () =>
  new ApiError("unreachable", "The server can't be reached. Check that it is running, and try again.");

function refusal(status, body) {
  const { code = "http_error", message = `The server answered with status ${status}.` } = body?.error ?? {};
  if (status === 401 && session.me) session.onRefused();
  return new ApiError(code, message);
}

async function send(path, { method = "GET", query = {}, body, token = session.token } = {}) {
  const given = Object.entries(query).filter(([, value]) => value);
  const headers = { Authorization: `Bearer ${token}`, ...(body && { "Content-Type": "application/json" }) };
  const url = `v1/${path}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
  const response = await fetch(url, { method, headers, body: body && JSON.stringify(body) }).catch(() => {
    throw unreachable();
  });
  if (!response.ok) throw refusal(response.status, await response.json().catch(() => null));
  return response;
}

const json = async (path, options) => (await send(path, options)).json();
const ofDocument = (id, rest = "") => `documents/${encodeURIComponent(id)}${rest}`;

export const api = {
  documents: (query) => json("documents", { query }),
  queue: (query) => json("queue", { query }),
  jobs: () => json("jobs"),
  cancel: (jobId) => send(`jobs/${jobId}/cancel`, { method: "POST" }),
  result: (id, revision) => json(ofDocument(id, "/result"), { query: { revision } }),
  picture: async (id, page, revision) =>
    (await send(ofDocument(id, `/pages/${page}/image`), { query: { revision } })).blob(),
  decide: (id, revision, actions) =>
    json(ofDocument(id, "/decisions"), { method: "POST", body: { revision, actions } }),
  rerun: (id) => send(ofDocument(id, "/rerun"), { method: "POST" }),
  remove: (id) => send(ofDocument(id), { method: "DELETE" }),

  /** The file, its name, and the hash that comes with an audit bundle. */
  async file(id, path, revision) {
    const response = await send(ofDocument(id, `/${path}`), { query: { revision } });
    const name = response.headers.get("Content-Disposition")?.split("UTF-8''")[1];
    const hash = response.headers.get("Verifield-Manifest-SHA256");
    return { blob: await response.blob(), name: name && decodeURIComponent(name), hash };
  },

  /** Only XMLHttpRequest tells how much of an upload has gone. */
  submit(form, onProgress) {
    const request = new XMLHttpRequest();
    request.open("POST", "v1/jobs");
    request.setRequestHeader("Authorization", `Bearer ${session.token}`);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    return new Promise((resolve, reject) => {
      request.onload = () =>
        request.status < 300 ? resolve(request.response) : reject(refusal(request.status, request.response));
      request.onerror = () => reject(unreachable());
      request.send(form);
    });
  },
};
