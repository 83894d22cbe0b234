// Facts written by hand, for tests of what is derived from them.

/** A candidate and its measurements: each is metrics, or `{metrics, reference}`. Without a job it is the root. */
export function factsOf(fields, measured) {
  const { commit, job = null, edits = [] } = fields;
  const candidate = {
    ...{ tree: `tree of ${commit}`, origin: job === null ? "root" : "job", job, parent: null, subject: commit },
    ...{ files: [], genome: [], change: null, edits, tuning: edits.length > 0 ? null : job },
    ...fields,
  };
  const edit = { job, base: candidate.parent, commit, title: commit, reasons: null };
  return {
    candidates: [candidate],
    edits: edits.includes(job) ? [edit] : [],
    measurements: measured.map((one) => measurementOf(commit, { job, ...(one.metrics ? one : { metrics: one }) })),
    checks: [],
  };
}

export function measurementOf(commit, fields) {
  return {
    ...{
      commit,
      purpose: "search",
      job: null,
      timeMs: 0,
      host: "here",
      inputSeed: null,
      commands: "",
      reference: null,
    },
    ...{ nonFinite: [], directions: {}, units: {}, summary: null },
    ...fields,
  };
}

export function refutation(commit, fields = {}) {
  return {
    commit,
    name: "verdict",
    result: "failed",
    detail: null,
    ran: null,
    job: null,
    timeMs: 0,
    terms: {},
    ...fields,
  };
}
