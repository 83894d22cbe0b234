import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** What each answer says that it used. */
export const TOKENS = { input: 1000, output: 100 };

/**
 * A stand-in for a provider, on loopback, in the wire formats of OpenAI (chat and responses), Anthropic and Google.
 * `script({ turn, body, text })` gives `{ text }`, `{ call: { name, input } }`, `{ status, headers?, message? }`,
 * `{ json }`, `{ raw }` or `{ hang: true }`. `turn` counts the tool results in the request, and `text` is all of it.
 */
export async function startScriptedModel(script, port = 0) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const format = FORMATS.find(({ path }) => path.test(request.url));
    if (!format || request.method !== "POST") return void response.writeHead(404).end();
    const body = await json(request);
    const text = JSON.stringify(body);
    const turn = text.split(format.toolResult).length - 1;
    requests.push({ url: request.url, headers: request.headers, body, text, turn });
    const step = await script({ turn, body, text });
    if (step.hang) return;
    const answer = step.json ?? step.raw ?? (step.status ? errorOf(step) : format.answer(step, `call_${turn}`, body));
    const type = Array.isArray(answer) ? "text/event-stream" : "application/json";
    response.writeHead(step.status ?? 200, { "content-type": type, ...step.headers });
    response.end(step.raw ?? (Array.isArray(answer) ? answer.map(toEvent).join("") : JSON.stringify(answer)));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

function errorOf({ status, message = "The script says no" }) {
  return { type: "error", error: { code: status, type: "scripted", message } };
}

function toEvent(data) {
  return `${data.type ? `event: ${data.type}\n` : ""}data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`;
}

const FORMATS = [
  { path: /\/chat\/completions$/, toolResult: '"role":"tool"', answer: chatCompletion },
  { path: /\/responses$/, toolResult: '_call_output"', answer: openAiResponse },
  { path: /\/messages(\?|$)/, toolResult: '"type":"tool_result"', answer: anthropicMessage },
  { path: /:streamGenerateContent/, toolResult: '"functionResponse"', answer: googleContent },
  { path: /\/embeddings$/ },
];

function chatCompletion({ text = null, call }, id, { stream }) {
  const toolCall = call && {
    index: 0,
    id,
    type: "function",
    function: { name: call.name, arguments: JSON.stringify(call.input) },
  };
  const message = { role: "assistant", content: text, tool_calls: toolCall && [toolCall] };
  const choice = { index: 0, finish_reason: call ? "tool_calls" : "stop", [stream ? "delta" : "message"]: message };
  const completion = { choices: [choice], usage: { prompt_tokens: TOKENS.input, completion_tokens: TOKENS.output } };
  return stream ? [completion, "[DONE]"] : completion;
}

function openAiResponse({ text, call }, id) {
  const item = call
    ? typeof call.input === "string"
      ? { type: "custom_tool_call", call_id: id, ...call }
      : {
          type: "function_call",
          call_id: id,
          name: call.name,
          namespace: call.namespace,
          arguments: JSON.stringify(call.input),
        }
    : { type: "message", role: "assistant", id, content: [{ type: "output_text", text }] };
  const usage = {
    input_tokens: TOKENS.input,
    output_tokens: TOKENS.output,
    total_tokens: TOKENS.input + TOKENS.output,
  };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id, usage } },
  ];
}

function anthropicMessage({ text, call }, id, { model }) {
  const [block, delta] = call
    ? [
        { type: "tool_use", id, name: call.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text },
      ];
  const usage = { input_tokens: TOKENS.input, output_tokens: 0 };
  return [
    {
      type: "message_start",
      message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    {
      type: "message_delta",
      delta: { stop_reason: call ? "tool_use" : "end_turn" },
      usage: { output_tokens: TOKENS.output },
    },
    { type: "message_stop" },
  ];
}

function googleContent({ text, call }) {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text };
  const usageMetadata = {
    promptTokenCount: TOKENS.input,
    candidatesTokenCount: TOKENS.output,
    totalTokenCount: TOKENS.input + TOKENS.output,
  };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }], usageMetadata }];
}
