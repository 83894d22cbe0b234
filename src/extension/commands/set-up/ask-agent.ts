import * as vscode from "vscode";
import { askText, type Choice, choose, chooseOrType } from "../../questions";

type Ask = () => Promise<object[]>;

/** Gives the config's `agents`: the one that the user chose, or none. */
export async function askAgent(
  title: string,
  installed: readonly string[],
  { isRequired = false } = {},
): Promise<object[]> {
  const models = await vscode.lm.selectChatModels();
  const required = (text: string): string | null => (text.trim() === "" ? "This cannot be empty." : null);

  const editorModel: Ask = async () => {
    const choices = models.map(({ id, name, vendor }) => ({
      value: `${vendor}/${id}`,
      label: name,
      description: vendor,
    }));
    return [{ type: "vscode", model: await choose(title, "Which model?", choices) }];
  };
  const endpoint: Ask = async () => {
    const baseUrl = await chooseOrType(title, "Pick or type the endpoint's address", [
      { value: "https://api.openai.com/v1", label: "OpenAI", description: "needs a key" },
      { value: "http://localhost:11434/v1", label: "Ollama", description: "on this machine" },
      { value: "http://localhost:8080/v1", label: "llama.cpp", description: "on this machine" },
    ]);
    return [
      {
        type: "openai",
        baseUrl,
        model: await askText({ title, prompt: "The model's name.", validateInput: required }),
      },
    ];
  };
  const program: Ask = async () => {
    const prompt = "A shell command that reads the prompt on standard input and edits its working folder.";
    return [{ type: "command", command: await askText({ title, prompt, validateInput: required }) }];
  };

  const choices: Choice<Ask>[] = [
    ...installed.map((type) => ({
      value: async () => [{ type }],
      label: type,
      description: "installed",
      icon: "robot",
    })),
    ...(models.length > 0
      ? [{ value: editorModel, label: "A model of this editor", description: "needs no key", icon: "sparkle" }]
      : []),
    { value: endpoint, label: "An OpenAI-compatible endpoint", description: "also Ollama or llama.cpp", icon: "plug" },
    { value: program, label: "A command of your own", icon: "terminal" },
  ];
  if (!isRequired) {
    const description = "only tune the constants that you choose";
    choices.push({ value: async () => [], label: "No agent", description, icon: "settings" });
  }
  return (await choose(title, "Who should edit the code?", choices))();
}
