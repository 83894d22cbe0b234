import { messageOf } from "../contract";
import { sweepScratch } from "../host";
import type { Fleet, FleetListener } from "./fleet";
import { LocalWorker, type WorkerOptions } from "./local-worker";

export interface LocalFleetOptions extends WorkerOptions {
  readonly processes: number;
}

/**
 * Child processes on this machine. Each is started for its first job, so that no start-up disturbs the baseline's
 * timing.
 */
export function createLocalFleet(options: LocalFleetOptions): Fleet {
  const workers: LocalWorker[] = [];
  let listener: FleetListener | null = null;
  let closing: Promise<void> | null = null;

  const holderOf = (token: string, ordinal: number): LocalWorker | undefined =>
    workers.find(({ lease }) => lease?.token === token && lease.ordinal === ordinal);

  function sweep(): void {
    try {
      sweepScratch();
    } catch (error) {
      listener?.warn(`An old scratch folder could not be removed: ${messageOf(error)}`);
    }
  }

  function close(): Promise<void> {
    closing ??= Promise.all(workers.map((worker) => worker.close())).then(sweep);
    return closing;
  }

  function addWorker(to: FleetListener): LocalWorker {
    if (workers.length >= options.processes) throw new RangeError("A job was dispatched with no free slot");
    const worker = new LocalWorker(workers.length, options, {
      heartbeat: (heartbeat) => to.heartbeat(heartbeat),
      claim: (lease, tree, commit) => to.claim(lease, tree, commit),
      report: (report) => to.report(report),
      freed: () => to.freed(),
      fail(error, lost) {
        if (closing) return;
        void close();
        to.fail(error, lost);
      },
    });
    workers.push(worker);
    return worker;
  }

  return {
    async start(to) {
      listener = to;
      sweep();
    },
    freeSlots: () => (closing ? 0 : options.processes - workers.filter(({ lease }) => lease).length),
    dispatch(job) {
      if (!listener) throw new Error("A job was dispatched before the fleet was started");
      if (closing || holderOf(job.token, job.ordinal)) return;
      (workers.find(({ lease }) => !lease) ?? addWorker(listener)).run(job);
    },
    cancel: ({ token, ordinal }) => holderOf(token, ordinal)?.cancel(),
    close,
  };
}
