import type { Probe } from "../../contract";
import {
  type Checkout,
  commitBroken,
  commitTwin,
  runProbe,
  type Sample,
  type SampleCall,
  type StepOptions,
} from "../../evaluation";
import { changedFiles, type FileEntry, fromRaw, listFiles } from "../../git";

const PROSE = /\.(?:md|rst|adoc)$/i;

/** One checkout in which probes run on the root, on a candidate, and on altered copies of the two. */
export class Arena {
  constructor(
    readonly checkout: Checkout,
    readonly step: StepOptions,
    readonly root: string,
    readonly commit: string,
  ) {}

  /** Each run starts from a clean checkout, so that nothing is carried over from the one before. */
  async run(commit: string, probe: Probe, calls: readonly SampleCall[]): Promise<Sample[]> {
    const failure = await this.checkout.moveTo(commit, this.step);
    return failure ? [{ output: "", failure, wallMs: 0 }] : runProbe(this.checkout, probe, calls, this.step);
  }

  /** The files of the candidate, or of the root, in which the two differ. */
  async changedIn(commit: string): Promise<FileEntry[]> {
    const changed = await changedFiles(this.top, this.root, this.commit);
    const paths = new Set(changed.flatMap(({ before, after }) => [before, after]));
    const files = (await listFiles(this.top, commit)).filter(({ rawPath }) => paths.has(fromRaw(rawPath)));
    const code = files.filter(({ rawPath }) => !PROSE.test(rawPath));
    return code.length > 0 ? code : files;
  }

  /** The candidate with these of its files broken. */
  broken(files: readonly FileEntry[]): Promise<string> {
    return commitBroken(this.top, this.commit, files);
  }

  /** Behaves as the root does, but has another id, and other bytes in the files that the candidate changes. */
  async twinOfRoot(): Promise<string> {
    return commitTwin(this.top, this.root, await this.changedIn(this.root));
  }

  private get top(): string {
    return this.checkout.experiment.workspace.top;
  }
}
