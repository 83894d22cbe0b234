// A page in a browser is passed on, so all that it gets goes through here.
import type { Detail, Experiment, HostMessage, Parts, Proposal } from "../../contract";
import { secretMask } from "../../evaluation";
import { withoutPrivatePaths } from "../report/private-paths";
import type { ExperimentWatch } from "../watch";

/** Takes secrets, private paths and the names of machines out of what a page is sent. */
export class Sharing {
  private readonly maskSecrets: (text: string) => string;
  private readonly workspace: Experiment["workspace"];

  /** `env` holds secrets beside those of this process. */
  constructor(
    private readonly watch: ExperimentWatch,
    env: Readonly<Record<string, string>> = {},
  ) {
    this.maskSecrets = secretMask(watch.experiment.config, { ...process.env, ...env });
    this.workspace = watch.experiment.workspace;
  }

  message(message: HostMessage): HostMessage {
    if (message.type === "rows") return { ...message, json: JSON.stringify(this.masked(JSON.parse(message.json))) };
    if (message.type !== "update") return this.masked(message);
    const { status, detail, proposal } = message.parts;
    const parts = {
      ...message.parts,
      ...(status && { status: this.statusWithoutHosts(status) }),
      ...(detail && { detail: withoutHosts(detail) }),
      ...(proposal && { proposal: { ...proposal, isMasked: this.hidesLines(proposal) } }),
    };
    return this.masked({ ...message, parts });
  }

  detail(detail: Detail): Detail {
    return this.masked(withoutHosts(detail));
  }

  private hidesLines({ files }: Proposal): boolean {
    return files.some(({ lines }) => lines.some(([, line]) => this.text(line) !== line));
  }

  private statusWithoutHosts(status: Parts["status"]): Parts["status"] {
    const hosts = [...new Set(this.watch.state.facts.measurements.map(({ host }) => host))];
    const anonymous = (text: string): string =>
      text.replace(/\w(?:[\w.-]*\w)?/g, (word) => (hosts.includes(word) ? `host ${hosts.indexOf(word) + 1}` : word));
    return {
      ...status,
      note: status.note && anonymous(status.note),
      warnings: status.warnings.map(anonymous),
      workers: status.workers.map((worker) => ({ ...worker, host: "" })),
    };
  }

  /** Keys too, since an evaluator names the metrics and the cases. */
  private masked<T>(value: T): T {
    if (typeof value === "string") return this.text(value) as T;
    if (Array.isArray(value)) return value.map((item) => this.masked(item)) as T;
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [this.text(key), this.masked(item)])) as T;
  }

  private text(text: string): string {
    const masked = this.maskSecrets(text);
    // Nearly all of a page's many texts hold no separator, and looking for paths is slow.
    return /[/\\]/.test(masked) ? withoutPrivatePaths(masked, this.workspace) : masked;
  }
}

function withoutHosts({ job, ...detail }: Detail): Detail {
  return { ...detail, job: job && { ...job, host: null, activity: job.activity && { ...job.activity, host: "" } } };
}
