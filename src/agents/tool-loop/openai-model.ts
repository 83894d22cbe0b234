import { randomUUID } from "node:crypto";
import * as z from "zod";
import type { AskModel, ModelMessage, NamedAgent, ToolCall, Usage } from "../../contract";
import { at } from "../../search";
import { postJson } from "../endpoint";
import { speakOf } from "../fault";

const callSchema = z.looseObject({
  id: z.string().nullish(),
  // Some local servers send the arguments parsed.
  function: z.object({ name: z.string(), arguments: z.unknown().optional() }),
});

const messageSchema = z.looseObject({ content: z.string().nullish(), tool_calls: z.array(callSchema).nullish() });

const tokens = z.number().min(0);

const usageSchema = z.object({
  prompt_tokens: tokens,
  completion_tokens: tokens,
  total_tokens: tokens.catch(0),
  completion_tokens_details: z.object({ reasoning_tokens: tokens }).catch({ reasoning_tokens: 0 }),
  cost: z.number().min(0).nullish(),
});

const completionSchema = z.object({
  choices: z.array(z.object({ message: messageSchema, finish_reason: z.string().nullish() })).min(1),
  usage: usageSchema.nullable().catch(null),
});

/** Asks an OpenAI-compatible chat endpoint. */
export function openAiModel(config: Extract<NamedAgent, { type: "openai" }>, env: NodeJS.ProcessEnv): AskModel {
  const endpoint = { who: speakOf(config), baseUrl: config.baseUrl, apiKeyEnv: config.apiKeyEnv, env };
  // Reasoning models need their turns back with the fields that they added, such as a thought's signature.
  const originals = new WeakMap<readonly ToolCall[], object>();
  const toWire = (message: ModelMessage): object => {
    if (message.role === "tool") return { role: "tool", tool_call_id: message.callId, content: message.text };
    return { role: message.role, content: message.text, ...("calls" in message && originals.get(message.calls)) };
  };

  return async ({ model, options, messages, tools }, signal) => {
    const body = {
      ...options,
      model,
      stream: false,
      messages: messages.map(toWire),
      tools: tools.map(({ inputSchema, ...tool }) => ({
        type: "function",
        function: { ...tool, parameters: inputSchema },
      })),
    };
    const exchange = await postJson(endpoint, { path: "chat/completions", body, answer: completionSchema }, signal);
    if (exchange.kind !== "answer") return exchange;
    const { choices, usage } = exchange.answer;
    const { message, finish_reason: reason } = at(choices, 0);
    if (reason === "error") {
      return { kind: "rate-limit", message: `${endpoint.who}: the provider broke off its answer.`, retryAfterMs: null };
    }
    const wireCalls = (message.tool_calls ?? []).map(completeCall);
    const calls = wireCalls.map(({ id, function: { name, arguments: input } }) => ({ id, name, input }));
    const text = message.content ?? "";
    originals.set(calls, { ...message, content: text, tool_calls: wireCalls });
    return {
      kind: "reply",
      text: text.replace(/^\s*<think>[\s\S]*?<\/think>/, ""),
      calls,
      usage: usage && toUsage(usage),
      cutOff: reason === "length" || reason === "content_filter" ? reason : undefined,
    };
  };
}

/** Thinking is billed as output. OpenAI counts it among the completion's tokens; Google and xAI count it apart. */
function toUsage(usage: z.infer<typeof usageSchema>): Usage {
  const { prompt_tokens: input, completion_tokens: completion, total_tokens: total } = usage;
  const thinking = usage.completion_tokens_details.reasoning_tokens;
  const outputTokens = Math.max(total - input, thinking > completion ? thinking + completion : completion);
  return { inputTokens: input, outputTokens, usd: usage.cost ?? null };
}

function completeCall(call: z.infer<typeof callSchema>) {
  const { name, arguments: input } = call.function;
  return {
    ...call,
    id: call.id || randomUUID(),
    type: "function",
    function: { name, arguments: typeof input === "string" ? input || "{}" : JSON.stringify(input ?? {}) },
  };
}
