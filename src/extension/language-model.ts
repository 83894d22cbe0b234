import * as vscode from "vscode";
import { msUntilReset } from "../api";
import {
  type ModelAnswer,
  type ModelMessage,
  type ModelQuestion,
  type ModelReply,
  messageOf,
  type NamedAgent,
  type ToolCall,
  UserError,
} from "../contract";

const JUSTIFICATION = "Loreley asks the model to edit scratch copies of this repository while an experiment runs.";
const PASSING = /rate.?limit|too many requests|server error|network (error|connection)|net::ERR_/i;
const MAX_REPLY_CHARS = 2 * 1024 * 1024;

/** Answers a worker's question with one of the editor's language models. */
export async function askEditorModel(question: ModelQuestion, signal: AbortSignal): Promise<ModelAnswer> {
  const cancellation = new vscode.CancellationTokenSource();
  const cancel = (): void => cancellation.cancel();
  signal.addEventListener("abort", cancel);
  try {
    const model = await chooseModel(question.model);
    signal.throwIfAborted();
    return await send(model, question, cancellation.token);
  } catch (error) {
    // This also stops a reply that was given up halfway.
    cancel();
    return faultOf(error);
  } finally {
    signal.removeEventListener("abort", cancel);
    cancellation.dispose();
  }
}

/** VS Code asks for consent on the first request, which must therefore follow an action of the user. */
export async function requestModelConsent(agents: readonly NamedAgent[]): Promise<void> {
  const models = new Set(agents.filter(({ type }) => type === "vscode").map(({ model }) => model ?? null));
  for (const model of models) {
    const key = ["agents", agents.findIndex((agent) => agent.type === "vscode" && (agent.model ?? null) === model)];
    const messages = [{ role: "user", text: 'Answer "ready".' }] as const;
    const answer = await askEditorModel({ model, messages, options: {}, tools: [] }, AbortSignal.timeout(120_000));
    if (answer.kind === "fatal") throw new UserError(answer.problem, answer.remedy, answer.code, { key });
  }
}

async function chooseModel(wanted: string | null): Promise<vscode.LanguageModelChat> {
  const models = await vscode.lm.selectChatModels();
  const chosen = models.find(
    ({ vendor, id, family }) =>
      wanted === null || [id, family, `${vendor}/${id}`, `${vendor}/${family}`].includes(wanted),
  );
  if (chosen) return chosen;
  if (models.length === 0) {
    throw new UserError(
      "VS Code offers no language model.",
      "Install an extension that provides one and sign in to it, then start again.",
      "agent-unavailable",
    );
  }
  throw new UserError(
    `VS Code offers no language model named "${wanted}".`,
    `Set the agent's "model" to one of: ${models.map(({ vendor, id }) => `${vendor}/${id}`).join(", ")}.`,
    "agent-unavailable",
  );
}

async function send(
  model: vscode.LanguageModelChat,
  question: ModelQuestion,
  token: vscode.CancellationToken,
): Promise<ModelReply> {
  const options = { justification: JUSTIFICATION, modelOptions: question.options, tools: [...question.tools] };
  const response = await model.sendRequest(question.messages.map(toChatMessage), options, token);
  let text = "";
  const calls: ToolCall[] = [];
  for await (const part of response.stream) {
    if (part instanceof vscode.LanguageModelTextPart) text += part.value;
    if (part instanceof vscode.LanguageModelToolCallPart) {
      calls.push({ id: part.callId, name: part.name, input: JSON.stringify(part.input ?? {}) });
    }
    if (text.length > MAX_REPLY_CHARS) throw new Error("the reply is longer than 2 MiB");
  }
  // A response carries no usage, so the model's own tokeniser estimates it.
  const [inputTokens, outputTokens] = await Promise.all([
    model.countTokens(question.messages.map(plainText).join("\n"), token),
    model.countTokens(plainText({ role: "assistant", text, calls }), token),
  ]);
  return { kind: "reply", text, calls, usage: { inputTokens, outputTokens, usd: null } };
}

function toChatMessage(message: ModelMessage): vscode.LanguageModelChatMessage {
  const text = message.text ? [new vscode.LanguageModelTextPart(message.text)] : [];
  switch (message.role) {
    case "user":
      return vscode.LanguageModelChatMessage.User(text);
    case "tool":
      return vscode.LanguageModelChatMessage.User([new vscode.LanguageModelToolResultPart(message.callId, text)]);
    case "assistant":
      return vscode.LanguageModelChatMessage.Assistant([
        ...text,
        ...message.calls.map(
          ({ id, name, input }) => new vscode.LanguageModelToolCallPart(id, name, JSON.parse(input)),
        ),
      ]);
  }
}

function plainText(message: ModelMessage): string {
  return message.text + ("calls" in message ? message.calls.map(({ name, input }) => name + input).join("") : "");
}

function faultOf(error: unknown): ModelAnswer {
  if (error instanceof UserError) return { kind: "fatal", ...error.toReport() };
  const code = error instanceof vscode.LanguageModelError ? error.code : null;
  const message = `VS Code's language model failed: ${messageOf(error).slice(0, 2000)}`;
  if (code === "NoPermissions") {
    const remedy = "Allow Loreley to use the model (Accounts > Manage Language Model Access), then start again.";
    return { kind: "fatal", code: "not-logged-in", problem: message, remedy };
  }
  if (code === "NotFound") {
    const remedy = 'Choose another "model" for the agent, then start again.';
    return { kind: "fatal", code: "agent-unavailable", problem: message, remedy };
  }
  // Copilot names its own errors, which VS Code passes on as they are or as the cause of one of its own.
  const names = error instanceof Error ? [error.name, error.cause instanceof Error && error.cause.name] : [];
  const retryAfterMs = msUntilReset(message, Date.now()) ?? null;
  const isOutOfQuota = names.includes("ChatQuotaExceeded");
  if (isOutOfQuota && retryAfterMs === null) {
    const remedy = 'Raise the quota of your plan or choose another "model" for the agent, then start again.';
    return { kind: "fatal", code: "agent-unavailable", problem: message, remedy };
  }
  if (isOutOfQuota || code === "Blocked" || names.includes("ChatRateLimited") || PASSING.test(message)) {
    return { kind: "rate-limit", message, retryAfterMs };
  }
  return { kind: "failed", detail: message };
}
