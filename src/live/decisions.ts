// A decision's id says all that is needed to record its outcome, and is signed, so that a selection needs no write.
import { createHmac, timingSafeEqual } from "node:crypto";

const SIGNATURE_LENGTH = 22;

export interface Decision {
  readonly experiment: string;
  readonly arm: string;
  readonly serial: number;
}

export function printDecision({ experiment, arm, serial }: Decision, key: string): string {
  const claim = `${experiment}.${arm}.${serial.toString(36)}`;
  return `${claim}.${createHmac("sha256", key).update(claim).digest("base64url").slice(0, SIGNATURE_LENGTH)}`;
}

/** The experiment that an id claims to be from. */
export function experimentOfDecision(id: string): string {
  return id.split(".")[0] ?? "";
}

/** Null unless the id was printed with this key. */
export function readDecision(id: string, key: string): Decision | null {
  const [experiment = "", arm = "", serial = ""] = id.split(".");
  const decision = { experiment, arm, serial: Number.parseInt(serial, 36) };
  const [given, genuine] = [Buffer.from(id), Buffer.from(printDecision(decision, key))];
  return given.length === genuine.length && timingSafeEqual(given, genuine) ? decision : null;
}
