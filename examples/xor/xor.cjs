// Scores network.json on the four cases of XOR.
const CASES = [
  { inputs: [0, 0], expected: 0 },
  { inputs: [0, 1], expected: 1 },
  { inputs: [1, 0], expected: 1 },
  { inputs: [1, 1], expected: 0 },
];

/** The steep sigmoid of the NEAT paper. */
const sigmoid = (sum) => 1 / (1 + Math.exp(-4.9 * sum));

/** The graph has no cycle, so each node's value follows from its sources'. An empty network answers 0.5. */
function answer({ nodes, connections }, inputs) {
  const values = new Map();
  for (const { id, kind } of nodes) {
    if (kind === "input") values.set(id, inputs[id]);
    if (kind === "bias") values.set(id, 1);
  }
  const activation = (id) => {
    if (!values.has(id)) {
      const incoming = connections.filter(({ to, enabled }) => enabled && to === id);
      values.set(id, sigmoid(incoming.reduce((sum, { from, weight }) => sum + weight * activation(from), 0)));
    }
    return values.get(id);
  };
  return activation(nodes.find(({ kind }) => kind === "output")?.id);
}

function score(network) {
  const errors = CASES.map(({ inputs, expected }) => Math.abs(answer(network, inputs) - expected));
  return {
    fitness: 4 - errors.reduce((sum, error) => sum + error * error, 0),
    correct: errors.filter((error) => error < 0.5).length,
    hidden_nodes: network.nodes.filter(({ kind }) => kind === "hidden").length,
  };
}

module.exports = { score };
