// pip, uv and Poetry.
import { delimiter } from "node:path";
import type { Ecosystem } from "./ecosystem";
import type { Project } from "./project";

const SETTINGS = ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "requirements-dev.txt", "tox.ini"];
const TEST_FILE = /(?:^|\/)(?:test[^/]*|[^/]*_test)\.py$/;

export const python: Ecosystem = {
  manifests: ["pyproject.toml", "setup.py"],
  isUsedBy: ({ files }) => files.some((file) => TEST_FILE.test(file)),
  tools: /\b(?:python[\d.]*|pytest|uv|poetry)\b/,
  suggest(project) {
    const pytest = `${pythonCommand(project)} -m pytest -q`;
    return {
      setup: installCommands(project),
      check: [pytest],
      command: project.read("pyproject.toml").includes("pytest-benchmark") ? [`${pytest} --benchmark-only`] : [],
    };
  },
  recipe(project, command) {
    const { has, files } = project;
    const [setup] = installCommands(project);
    const environment = [".venv", "venv"].find((folder) => has(`${folder}/pyvenv.cfg`));
    const inherited = process.env.PYTHONPATH ? [process.platform === "win32" ? "%PYTHONPATH%" : "$PYTHONPATH"] : [];
    const hasSourceFolder = files.some((file) => /^src\/.*\.py$/.test(file));
    return {
      setup,
      copy: environment && !setup ? [`${environment}/**`] : [],
      tests: testCommand(project, command),
      variables: {
        // It comes before an editable install, which would lead to the code in the user's own checkout.
        PYTHONPATH: [...(hasSourceFolder ? ["src"] : []), ".", ...inherited].join(delimiter),
        ...(has("uv.lock") && { UV_NO_SYNC: "1" }),
        ...(has("poetry.lock") && { POETRY_VIRTUALENVS_IN_PROJECT: "true" }),
      },
      protected: SETTINGS.filter((file) => files.includes(file)),
    };
  },
};

export function pythonCommand({ has }: Project): string {
  if (has("uv.lock")) return "uv run python";
  if (has("poetry.lock")) return "poetry run python";
  return process.platform === "win32" ? "python" : "python3";
}

function installCommands({ has }: Project): string[] {
  return has("uv.lock") ? ["uv sync --frozen"] : has("poetry.lock") ? ["poetry install"] : [];
}

/** The tests run with the benchmark's own interpreter, which has the dependencies. */
function testCommand(project: Project, command: string): string | undefined {
  const tests = project.files.filter((file) => TEST_FILE.test(file));
  const [first] = tests;
  if (first === undefined) return undefined;
  const [, launcher = "", program] = /^((?:uv|poetry) run |\S*[\\/])?(python[\d.]*|pytest)\s/.exec(`${command} `) ?? [];
  const interpreter = program?.startsWith("python") ? launcher + program : pythonCommand(project);
  const settings = [command, ...SETTINGS.map(project.read)].join("\n");
  const isPlain = (file: string): boolean => /\bunittest\b/.test(project.read(file));
  if (!settings.includes("pytest") && tests.every(isPlain)) {
    const folder = /^tests?(?=\/)/.exec(first)?.[0];
    return `${interpreter} -m unittest discover${folder && !project.has(`${folder}/__init__.py`) ? ` -s ${folder}` : ""}`;
  }
  const pytest = program === "pytest" ? launcher + program : `${interpreter} -m pytest`;
  return `${pytest} -q${/pytest-benchmark|--benchmark-/.test(settings) ? " --benchmark-disable" : ""}`;
}
