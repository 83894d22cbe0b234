export const PORT = 8471;
export const DUMMY_KEY = "dummy-key-for-a-scripted-model";

const url = `http://127.0.0.1:${PORT}`;

/**
 * For each command line: its folder in the cache of .ci/install-agents, the files in its home and the variables that
 * point it at the scripted model, and its tool call that turns `from` into `to` in a file.
 */
export const COMMAND_LINES = {
  codex: {
    folder: "codex",
    model: "gpt-5.5",
    refusalWhilePlanning: /writing is blocked by read-only sandbox/,
    env: { OPENAI_API_KEY: DUMMY_KEY },
    home: {
      ".codex/config.toml": `
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "OPENAI_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`,
    },
    measure: { name: "exec_command", input: { cmd: "$LORELEY_MEASURE", yield_time_ms: 30_000 } },
    edit: (path, from, to) => ({
      name: "apply_patch",
      input: `*** Begin Patch\n*** Update File: ${path}\n@@\n-${from}\n+${to}\n*** End Patch\n`,
    }),
  },
  claude: {
    folder: "claude-code",
    model: "sonnet",
    refusalWhilePlanning: /No such tool available: Edit/,
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: DUMMY_KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
    withoutRetries: { CLAUDE_CODE_MAX_RETRIES: "0" },
    home: {},
    measure: { name: "mcp__loreley__measure", input: {} },
    edit: (path, from, to) => ({ name: "Edit", input: { file_path: path, old_string: from, new_string: to } }),
  },
  gemini: {
    folder: "gemini-cli",
    model: "gemini-2.5-pro",
    refusalWhilePlanning: /Tool \W+replace\W+ not found/,
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: DUMMY_KEY },
    home: {
      ".gemini/settings.json": JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        general: { maxAttempts: 1, enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
      }),
    },
    measure: { name: "mcp_loreley_measure", input: {} },
    edit: (path, from, to) => ({
      name: "replace",
      input: { file_path: path, instruction: "Change it", old_string: from, new_string: to },
    }),
  },
  opencode: {
    folder: "opencode-ai",
    model: "scripted/model",
    refusalWhilePlanning: /tried to call unavailable tool/,
    env: { OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_LSP_DOWNLOAD: "1" },
    home: {
      ".config/opencode/opencode.json": JSON.stringify({
        provider: {
          scripted: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1`, apiKey: DUMMY_KEY },
            models: { model: { cost: { input: 2, output: 10 } } },
          },
        },
      }),
    },
    measure: { name: "loreley_measure", input: {} },
    edit: (path, from, to) => ({ name: "edit", input: { filePath: path, oldString: from, newString: to } }),
  },
};
