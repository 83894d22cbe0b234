// Offers VS Code one scripted language model for each thing that a model can do to a job.
const vscode = require("vscode");

function writeThenAnswer(path) {
  return (result) =>
    result
      ? new vscode.LanguageModelTextPart(`Shorten a\n\nThe tool said: ${result.content[0].value}`)
      : new vscode.LanguageModelToolCallPart("call-1", "write_file", { path, content: "short\n" });
}

const SCRIPTS = {
  editing: (result) =>
    result?.callId === "call-1"
      ? new vscode.LanguageModelToolCallPart("call-2", "measure", {})
      : writeThenAnswer("src/a.txt")(result),
  trespassing: writeThenAnswer("test/expected.txt"),
  hanging: () => new Promise(() => {}),
  throttled: () => Promise.reject(Object.assign(new Error("Slow down"), { name: "ChatRateLimited" })),
  spent: () => Promise.reject(Object.assign(new Error("No premium requests left"), { name: "ChatQuotaExceeded" })),
  refusing: () => Promise.reject(vscode.LanguageModelError.NoPermissions("Not signed in")),
};

exports.activate = () => {
  vscode.lm.registerLanguageModelChatProvider("scripted", {
    provideLanguageModelChatInformation: () =>
      Object.keys(SCRIPTS).map((id) => ({
        id,
        name: id,
        family: id,
        version: "1",
        maxInputTokens: 100_000,
        maxOutputTokens: 4000,
        capabilities: { toolCalling: true },
      })),
    async provideLanguageModelChatResponse(model, messages, { tools }, progress) {
      const isConsentRequest = !tools?.length && model.id !== "refusing";
      if (isConsentRequest) return progress.report(new vscode.LanguageModelTextPart("ready"));
      const result = messages.at(-1).content.find((part) => part instanceof vscode.LanguageModelToolResultPart);
      progress.report(await SCRIPTS[model.id](result));
    },
    provideTokenCount: async (_, text) => Math.ceil(text.length / 4),
  });
};
