import type { GeneValue, Scalar } from "./types";

// A value read from a commit may have any shape. These give a fallback where it is not of the expected type.

export function asNumber(value: GeneValue | undefined, fallback: number): number {
  return typeof value === "number" && Number.isFinite(value) ? value : fallback;
}

export function asList(value: GeneValue | undefined): readonly Scalar[] {
  return Array.isArray(value) ? value : [];
}

export function entryOf(map: GeneValue | undefined, key: string): Scalar | undefined {
  return typeof map === "object" && Object.hasOwn(map, key) ? (map as Record<string, Scalar>)[key] : undefined;
}
