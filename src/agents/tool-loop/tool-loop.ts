import type { AskModel, ModelMessage, NamedAgent, Usage } from "../../contract";
import { withTimeLimit } from "../../host";
import type { Pass, PassResult } from "../agent";
import { type Agent, addUsage } from "../agent";
import { type Fault, speakOf, timedOut } from "../fault";
import { waitOut } from "../wait-out";
import { createTools } from "./tools";

const MAX_TURNS = 40;
const MAX_CALLS_PER_TURN = 16;
const MAX_CUT_OFF_ANSWERS = 2;
/** The most tool output that is kept in the conversation: about 30,000 tokens. */
const MAX_KEPT_CHARS = 100_000;
const MAX_LOGGED_CHARS = 200;

const INSTRUCTIONS =
  "Work through the tools: read the code first, and change files only by calling them. " +
  `You have ${MAX_TURNS} turns. When you are done, answer without calling a tool.`;
const CUT_OFF = "Your last answer was cut off at the length limit, and nothing in it was done. Go on in smaller steps.";
const LAST_TURN = "This is your last turn. Give your final answer now, without calling a tool.";

/** Makes a coding agent of a bare language model. */
export function toolLoopAgent(config: Extract<NamedAgent, { type: "openai" | "vscode" }>, ask: AskModel): Agent {
  const converse = async (pass: Pass, timeout: AbortSignal, onWait: Pass["onWait"]): Promise<PassResult> => {
    const signal = AbortSignal.any([pass.signal, timeout]);
    const tools = createTools(pass.place, { canEdit: pass.kind !== "plan", signal, measure: pass.measuring?.measure });
    const settings = { model: config.model ?? null, options: config.options, tools: tools.descriptions };
    const messages: ModelMessage[] = [{ role: "user", text: `${pass.prompt}\n\n${INSTRUCTIONS}` }];
    let usage: Usage | null = null;
    let cutOffAnswers = 0;
    try {
      for (let turn = 1; ; turn++) {
        if (turn === MAX_TURNS) messages.push({ role: "user", text: LAST_TURN });
        const answer = await waitOut(
          () => ask({ ...settings, messages: withoutOldOutput(messages) }, signal),
          (one) => (one.kind === "reply" ? null : one),
          { isPaid: turn > 1, signal, onWait },
        );
        if (answer.kind !== "reply") {
          signal.throwIfAborted();
          return { summary: "", usage, fault: answer };
        }
        const { text, calls } = answer;
        usage = addUsage(usage, answer.usage);
        if (answer.cutOff) {
          const mayGoOn = answer.cutOff === "length" && ++cutOffAnswers <= MAX_CUT_OFF_ANSWERS && turn < MAX_TURNS;
          if (!mayGoOn) return { summary: "", usage, fault: cutOffFault(config, answer.cutOff) };
          messages.push({ role: "assistant", text: "(Cut off.)", calls: [] }, { role: "user", text: CUT_OFF });
          continue;
        }
        if (calls.length === 0) return { summary: text, usage, fault: null };
        if (turn === MAX_TURNS) {
          const detail = `${speakOf(config)} was not done after ${MAX_TURNS} turns.`;
          return { summary: text, usage, fault: { kind: "failed", detail } };
        }
        messages.push({ role: "assistant", text, calls });
        for (const [index, call] of calls.entries()) {
          const output = index < MAX_CALLS_PER_TURN ? await tools.run(call) : "Error: too many calls in one turn.";
          pass.log(`${call.name} ${glimpse(call.input)} -> ${glimpse(output)}`);
          messages.push({ role: "tool", callId: call.id, text: output });
        }
      }
    } catch (error) {
      pass.signal.throwIfAborted();
      if (!timeout.aborted) throw error;
      return { summary: "", usage, fault: timedOut(config) };
    }
  };
  return (pass) => {
    let isWaiting = false;
    const onWait = (reason: string | null): void => {
      isWaiting = reason !== null;
      pass.onWait?.(reason);
    };
    const limitMs = config.timeoutSeconds * 1000;
    return withTimeLimit(
      limitMs,
      (timeout) => converse(pass, timeout, onWait),
      () => isWaiting || Boolean(pass.measuring?.isBusy()),
    );
  };
}

function cutOffFault(config: NamedAgent, reason: "length" | "content_filter"): Fault {
  const cause =
    reason === "length"
      ? 'the length limit. Raise "max_tokens" or "max_completion_tokens" in its "options", or the server\'s context.'
      : "the provider's content filter.";
  return { kind: "failed", detail: `${speakOf(config)} had its answer cut off by ${cause}` };
}

function withoutOldOutput(messages: readonly ModelMessage[]): ModelMessage[] {
  let chars = 0;
  const newestFirst = messages.toReversed().map((message) => {
    if (message.role !== "tool") return message;
    chars += message.text.length;
    return chars <= MAX_KEPT_CHARS
      ? message
      : { ...message, text: "(Dropped to save room. Ask again if you need it.)" };
  });
  return newestFirst.reverse();
}

function glimpse(text: string): string {
  return text.slice(0, MAX_LOGGED_CHARS).replace(/\s+/g, " ");
}
