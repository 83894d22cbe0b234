// Turns a condition over genes, such as `low <= high`, into a function. It is parsed and never run as code.
import jsep from "jsep";
import { at } from "../arrays";
import { partsOf } from "./parts";
import type { Gene, GeneSpace, Genome, Scalar } from "./types";
import { asList } from "./values";

export interface Condition {
  readonly text: string;
  /** The places in a genome of the genes that it names. */
  readonly slots: readonly number[];
  readonly holds: (genome: Genome) => boolean;
}

/** Its message follows the condition's place in the config. */
export class ConditionFault extends Error {}

/** "mixed" is a choice among values of several types. */
type Kind = "number" | "boolean" | "string" | "mixed" | "list";

interface Term {
  readonly kind: Kind;
  /** All that it can be, where that is known: a comparison with anything else is a typing mistake. */
  readonly values?: readonly Scalar[];
  readonly of: (genome: Genome) => unknown;
}

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "**": (a, b) => a ** b,
};
const ORDER: Record<string, (a: number, b: number) => boolean> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};
const FUNCTIONS = new Map<string, (...values: number[]) => number>([
  ["min", Math.min],
  ["max", Math.max],
  ["abs", Math.abs],
]);
const KIND_NAMES = { number: "a number", boolean: "true or false", string: "text", mixed: "a choice", list: "a list" };

/** Throws a `ConditionFault` unless the text is a condition over these genes. */
export function compileCondition(text: string, space: GeneSpace): Condition {
  const compiler = new Compiler(space);
  const { of } = expect("boolean", compiler.term(parse(text)));
  return { text, slots: [...compiler.slots], holds: (genome) => of(genome) === true };
}

function parse(text: string): jsep.Expression {
  try {
    return jsep(text);
  } catch (error) {
    const hint = /[^<>=!]=[^=]/.test(text) ? "; write == to compare" : "";
    throw new ConditionFault(`cannot be read: ${(error as Error).message}${hint}`);
  }
}

class Compiler {
  readonly slots = new Set<number>();

  constructor(private readonly space: GeneSpace) {}

  term(expression: jsep.Expression): Term {
    const node = expression as jsep.CoreExpression;
    const name = nameOf(node);
    if (name !== null) return this.gene(name);
    if (node.type === "BinaryExpression") return binary(node.operator, this.term(node.left), this.term(node.right));
    if (node.type === "CallExpression") return this.call(nameOf(node.callee) ?? "", node.arguments);
    if (node.type === "Literal" && node.value !== null) return oneOf([node.value as Scalar], () => node.value);
    if (node.type === "UnaryExpression" && node.operator === "!") {
      const { of } = expect("boolean", this.term(node.argument));
      return { kind: "boolean", of: (genome) => !of(genome) };
    }
    if (node.type === "UnaryExpression" && node.operator === "-") {
      const { of } = expect("number", this.term(node.argument));
      return { kind: "number", of: (genome) => -Number(of(genome)) };
    }
    throw new ConditionFault("must be one condition, such as low <= high; join several with && or ||");
  }

  private call(name: string, nodes: readonly jsep.Expression[]): Term {
    if (name === "gene" && nodes.length <= 2 && nodes.every(({ value }) => typeof value === "string")) {
      return this.gene(String(nodes.at(-1)?.value), nodes.length === 2 ? String(nodes[0]?.value) : undefined);
    }
    const terms = nodes.map((node) => this.term(node));
    if (name === "has" && terms.length === 2) {
      const [list, item] = [expect("list", at(terms, 0)), at(terms, 1)];
      assertCanBeEqual({ ...list, kind: "mixed" }, item);
      return {
        kind: "boolean",
        of: (genome) => asList(list.of(genome) as Scalar[]).includes(item.of(genome) as Scalar),
      };
    }
    const apply = FUNCTIONS.get(name);
    if (!apply || terms.length === 0) {
      throw new ConditionFault("may call only gene(key), gene(file, key), has(list, item), min, max and abs");
    }
    for (const term of terms) expect("number", term);
    return { kind: "number", of: (genome) => apply(...terms.map(({ of }) => Number(of(genome)))) };
  }

  private gene(name: string, file?: string): Term {
    const found = this.space.flatMap(({ key, gene, file: its }, slot) => {
      if (file !== undefined && file !== its) return [];
      if (key === name) return [{ slot, term: termOf(gene, (genome) => genome[slot]) }];
      const part = gene.type === "map" && partsOf(gene).find((each) => `${key}.${each.name}` === name);
      return part ? [{ slot, term: termOf(part.gene, (genome) => part.of(genome[slot])) }] : [];
    });
    if (found.length > 1) throw new ConditionFault(`names "${name}", which several files have; write gene(file, key)`);
    if (found.length === 0) {
      const spelled = this.space.find(({ key }) => key !== name && key.split(/[^\w.]/).includes(name));
      const hint = spelled ? `write gene('${spelled.key}')` : "text needs single quotes around it";
      throw new ConditionFault(`names "${name}", which is no gene; ${hint}`);
    }
    const { slot, term } = at(found, 0);
    this.slots.add(slot);
    return term;
  }
}

/** A key such as `cache.rate`, which the parser takes for a member of an object. */
function nameOf(expression: jsep.Expression): string | null {
  const node = expression as jsep.CoreExpression;
  if (node.type === "Identifier") return node.name;
  if (node.type !== "MemberExpression" || node.computed) return null;
  const object = nameOf(node.object);
  return object && `${object}.${nameOf(node.property)}`;
}

function termOf(gene: Gene, of: Term["of"]): Term {
  if (gene.type === "int" || gene.type === "float") return { kind: "number", of };
  if (gene.type === "bool") return { kind: "boolean", of };
  if (gene.type === "choice") return oneOf(gene.values, of);
  if (gene.type === "list") return { kind: "list", values: gene.values, of };
  if (gene.type === "flags") return { kind: "list", values: gene.options.flat(), of };
  throw new ConditionFault(`cannot compare a whole ${gene.type}`);
}

function oneOf(values: readonly Scalar[], of: Term["of"]): Term {
  const kinds = [...new Set(values.map((value) => typeof value as Kind))];
  return { kind: kinds.length === 1 ? at(kinds, 0) : "mixed", values, of };
}

function binary(operator: string, left: Term, right: Term): Term {
  if (/^[=!]==?$/.test(operator)) {
    assertCanBeEqual(left, right);
    const wanted = operator.startsWith("=");
    return { kind: "boolean", of: (genome) => (left.of(genome) === right.of(genome)) === wanted };
  }
  if (operator === "&&" || operator === "||") {
    const [a, b] = [expect("boolean", left).of, expect("boolean", right).of];
    return { kind: "boolean", of: (genome) => (operator === "&&" ? a(genome) && b(genome) : a(genome) || b(genome)) };
  }
  const apply = ARITHMETIC[operator] ?? ORDER[operator];
  if (!apply) throw new ConditionFault(`cannot use the operator ${operator}`);
  const [a, b] = [expect("number", left).of, expect("number", right).of];
  return {
    kind: operator in ORDER ? "boolean" : "number",
    of: (genome) => apply(Number(a(genome)), Number(b(genome))),
  };
}

function assertCanBeEqual(left: Term, right: Term): void {
  if (left.kind === "list" || right.kind === "list") throw new ConditionFault("compares a list; use has(list, item)");
  if (left.kind !== "mixed" && right.kind !== "mixed") expect(left.kind, right);
  const [a, b] = [left.values, right.values];
  if (!a || !b || a.some((value) => b.includes(value))) return;
  const print = (values: readonly Scalar[]): string => values.slice(0, 8).join(" or ");
  throw new ConditionFault(`compares ${print(a)} with ${print(b)}, which are never equal`);
}

function expect(kind: Kind, term: Term): Term {
  if (term.kind === kind) return term;
  throw new ConditionFault(`has ${KIND_NAMES[term.kind]} where ${KIND_NAMES[kind]} is needed`);
}
