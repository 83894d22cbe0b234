// Gets a job to a worker and its report back: through child processes here, or through Redis to other machines.

export type { Fleet, Heartbeat, RemoteListener } from "./fleet";
export { createLocalFleet } from "./local-fleet";
