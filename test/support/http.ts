import { Agent, request } from "node:http";

const agent = new Agent({ keepAlive: true });

/** Calls a server that a test has started. A string is sent as it is, and any other body as JSON. */
export function call(url, method, body?, headers = {}) {
  return new Promise((resolve, reject) => {
    const outgoing = request(url, { method, headers, agent }, (response) => {
      let text = "";
      response.setEncoding("utf8").on("error", reject);
      response.on("data", (chunk) => {
        text += chunk;
      });
      response.on("end", () => resolve({ status: response.statusCode, body: JSON.parse(text) }));
    });
    outgoing.on("error", reject).end(typeof body === "string" ? body : JSON.stringify(body));
  });
}
