// The processor time and memory of a command with all that it starts.
// Node cannot ask what its children have used, so a few lines of Perl start the command and ask.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { UserError } from "../contract";
import { argumentsOf, type Meter } from "./meter";

export interface ResourceUse {
  readonly cpuMs: number;
  /** Of the largest process. */
  readonly peakRssBytes: number;
  /** How long it took to end what the command left running. That is no part of the command's own time. */
  readonly cleanUpMs: number;
}

/** The numbers of the system calls getrusage and prctl, and the unit of ru_maxrss. */
const SYSTEMS: Readonly<Record<string, readonly [getrusage: number, prctl: number, rssBytes: number]>> = {
  "linux-x64": [98, 157, 1024],
  "linux-arm64": [165, 167, 1024],
  "linux-riscv64": [165, 167, 1024],
  "darwin-x64": [117, 0, 1],
  "darwin-arm64": [117, 0, 1],
};

/**
 * The system counts a process only once its parent has waited for it, and a script seldom waits for the server that it
 * put in the background. On Linux, PR_SET_CHILD_SUBREAPER (36) makes such orphans the children of this program. They
 * get 250 ms to end by themselves, then SIGTERM, and a second later SIGKILL.
 */
const PROGRAM = String.raw`
my ($getrusage, $prctl, $report, @command) = @ARGV;
syscall($prctl + 0, 36, 1, 0, 0, 0) if $prctl;
my $main = fork // die "fork: $!\n";
if (!$main) { exec { $command[0] } @command; exit 127 }
my $ended;
do { $ended = wait } until $ended == $main || $ended < 0;
my $code = $? & 127 ? 128 + ($? & 127) : $? >> 8;
my ($waitedMs, %asked) = (0);
while (($ended = waitpid(-1, 1)) >= 0 && $waitedMs < 5000) {
  next if $ended;
  if ($waitedMs >= 250 && opendir(my $all, "/proc")) {
    for my $pid (grep { /^\d+$/ } readdir $all) {
      open(my $stat, "<", "/proc/$pid/stat") or next;
      next unless (<$stat> // "") =~ /.*\) \S (\d+)/s && $1 == $$;
      if ($waitedMs >= 1250) { kill "KILL", $pid } elsif (!$asked{$pid}++) { kill "TERM", $pid }
    }
  }
  select(undef, undef, undef, 0.01);
  $waitedMs += 10;
}
my $usage = "\0" x 256;
syscall($getrusage + 0, -1, $usage) == 0 or die "getrusage: $!\n";
open(my $file, ">", $report) or die "$report: $!\n";
print $file join(" ", unpack("q l x4 q l x4 q", $usage), $waitedMs);
close $file;
exit $code;
`;

const count = z.coerce.number().int().nonnegative();
const report = z.tuple([count, count, count, count, count, count]);

let hasPerl: boolean | undefined;

/** Or the error that says why this machine has none. */
export function resourceMeter(): Meter<ResourceUse> | UserError {
  const system = SYSTEMS[`${process.platform}-${process.arch}`];
  const names = '"cpu_ms" and "peak_rss_mb"';
  const otherwise = "let the command report the figure itself.";
  if (!system)
    return new UserError(
      `${names} are measured on 64-bit Linux and macOS only.`,
      `Use "wall_ms", or ${otherwise}`,
      "bad-config",
    );
  hasPerl ??= spawnSync("perl", ["-e", "0"], { stdio: "ignore" }).status === 0;
  if (!hasPerl)
    return new UserError(
      `${names} need perl, which is not on the PATH.`,
      `Install perl, or ${otherwise}`,
      "bad-config",
    );
  const [getrusage, prctl, rssBytes] = system;
  return {
    wrap: (command, dir) => ({
      file: "perl",
      args: ["-e", PROGRAM, "--", `${getrusage}`, `${prctl}`, join(dir, "usage"), ...argumentsOf(command)],
    }),
    read(dir) {
      const path = join(dir, "usage");
      const parsed = report.safeParse(existsSync(path) ? readFileSync(path, "utf8").split(" ") : null);
      if (!parsed.success) return null;
      const [userSeconds, userMicros, systemSeconds, systemMicros, maxRss, cleanUpMs] = parsed.data;
      const micros = 1e6 * (userSeconds + systemSeconds) + userMicros + systemMicros;
      return { cpuMs: micros / 1000, peakRssBytes: maxRss * rssBytes, cleanUpMs };
    },
  };
}
