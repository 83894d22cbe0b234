import { randomUUID } from "node:crypto";
import * as z from "zod";
import type { AskModel, ModelMessage, NamedAgent, ToolCall } from "../../contract";
import { at } from "../../search";
import { postJson } from "../endpoint";
import { FaultError, speakOf } from "../fault";

const callSchema = z.looseObject({
  id: z.string().nullish(),
  // Some local servers send the arguments parsed.
  function: z.object({ name: z.string(), arguments: z.unknown().optional() }),
});

const messageSchema = z.looseObject({ content: z.string().nullish(), tool_calls: z.array(callSchema).nullish() });

const completionSchema = z.object({
  choices: z.array(z.object({ message: messageSchema })).min(1),
  usage: z
    .object({
      prompt_tokens: z.number().min(0),
      completion_tokens: z.number().min(0),
      cost: z.number().min(0).nullish(),
    })
    .nullable()
    .catch(null),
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
    try {
      const request = { path: "chat/completions", body, answer: completionSchema };
      const { choices, usage } = await postJson(endpoint, request, signal);
      const { message } = at(choices, 0);
      const wireCalls = (message.tool_calls ?? []).map(completeCall);
      const calls = wireCalls.map(({ id, function: { name, arguments: input } }) => ({ id, name, input }));
      const text = message.content ?? "";
      originals.set(calls, { ...message, content: text, tool_calls: wireCalls });
      return {
        kind: "reply",
        text: text.replace(/^\s*<think>[\s\S]*?<\/think>/, ""),
        calls,
        usage: usage && {
          inputTokens: usage.prompt_tokens,
          outputTokens: usage.completion_tokens,
          usd: usage.cost ?? null,
        },
      };
    } catch (error) {
      if (error instanceof FaultError) return error.fault;
      throw error;
    }
  };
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
