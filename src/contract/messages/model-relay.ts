import type { Setback, Usage } from "../job";

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  /** JSON as the model wrote it, so perhaps not valid. */
  readonly input: string;
}

export type ModelMessage =
  | { readonly role: "user"; readonly text: string }
  | { readonly role: "assistant"; readonly text: string; readonly calls: readonly ToolCall[] }
  | { readonly role: "tool"; readonly callId: string; readonly text: string };

export interface ToolDescription {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: object;
}

/** One turn of the tool loop. It is plain JSON, since only the extension host can reach the editor's models. */
export interface ModelQuestion {
  /** A model's id or family, or `vendor/` and one of those. Null takes the first that the editor offers. */
  readonly model: string | null;
  readonly options: Readonly<Record<string, unknown>>;
  readonly messages: readonly ModelMessage[];
  readonly tools: readonly ToolDescription[];
}

export interface ModelReply {
  readonly kind: "reply";
  readonly text: string;
  readonly calls: readonly ToolCall[];
  readonly usage: Usage | null;
  /** The provider ended it early, for this reason, so its text and calls are incomplete. */
  readonly cutOff?: "length" | "content_filter" | undefined;
}

export type ModelAnswer = ModelReply | Setback | { readonly kind: "failed"; readonly detail: string };

/** A fault of the model is an answer, not a rejection. */
export type AskModel = (question: ModelQuestion, signal: AbortSignal) => Promise<ModelAnswer>;
