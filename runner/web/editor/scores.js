// The scores that follow each change: the chosen execution's, then all the others', then the saved script's.

import { isCounted } from "../common/filters.js";
import { call, stream } from "./api.js";
import { labels, labelsFile } from "./labels.js";
import { computed, signal, until } from "./reactive.js";
import { resource } from "./resource.js";
import { basis, metric, opened, perMetric, savedBasis, settings, shown, stamps } from "./state.js";

/**
 * @import {BatchReply, ListRow} from "page-types"
 * @import {Basis} from "./state.js"
 * @typedef {ListRow & {basis: Basis}} Row A result in brief, with what it was worked out from.
 */

const PAUSE_MS = 250;
/** How long the others wait for the chosen execution, which may be in an endless loop. */
const HEAD_START_MS = 300;

/** @type {(now: {basis: Basis}, before: {basis: Basis}) => number} */
const pause = ({ basis: { draft: now } }, { basis: { draft: before } }) =>
  now.metric === before.metric && (now.text !== before.text || now.inputs !== before.inputs) ? PAUSE_MS : 0;

/** @type {Map<string, Row>} */
const NO_ROWS = new Map();
const known = signal({ metric: "", rows: NO_ROWS });
/** The latest row of each execution. One that isn't `isCurrent` is shown faded, until its successor comes. */
export const rows = computed(() => (known.value.metric === metric.value ? known.value.rows : NO_ROWS));

/** @param {Row | undefined} row */
export function isCurrent(row) {
  return row?.basis === basis.value;
}

/** The shown execution's result, and soon after it the details of each line. */
export const evaluation = resource(
  () => basis.value && { basis: basis.value, execution: shown.value, stamp: opened.value && stamps.value?.suite },
  async function* ({ basis, execution }, abort) {
    performance.clearMarks();
    performance.mark("rescore"); // For benchmarks/editor.py.
    for await (const { result, row, details } of stream("evaluate", { draft: basis.draft, execution }, abort)) {
      if (row) keepRows([row], basis);
      yield { execution, result, details };
    }
  },
  { ...perMetric, pause },
);

/** How the scoring of every execution stands. It ends `done`, or says why it `stopped`. */
export const batch = resource(
  () => basis.value && { basis: basis.value },
  async function* ({ basis }, abort) {
    const hasResult = until(() => evaluation.value || evaluation.error, abort);
    await Promise.race([hasResult, new Promise((resolve) => setTimeout(resolve, HEAD_START_MS))]);
    for await (const progress of scoreAll(basis, abort)) {
      keepRows(progress.rows, basis);
      yield progress;
    }
  },
  { ...perMetric, pause },
);

/** Every execution's row for the text in the page. Undefined until the last one has come. */
export const finishedRows = computed(() => (batch.value?.done ? batch.value.all : undefined));

const baseline = resource(
  () => savedBasis.value,
  async function* (saved, abort) {
    await until(() => finishedRows.value, abort);
    if (saved.draft.text === basis.value?.draft.text) return yield finishedRows.value;
    for await (const { done, all } of scoreAll(saved, abort)) if (done) yield all;
  },
);
/** Every execution's row for the saved script, against which flips are told. Undefined until they have all come. */
export const savedRows = computed(() => baseline.value);

/** The first figures wait for these, or they would come without their agreement and change at once. */
const hasLabelsAndSettings = computed(() => Boolean(settings.value && (labelsFile.last || labelsFile.error)));

/** The figures for the text in the page and, where it differs, for the saved script. */
export const totals = resource(
  () => {
    const [now, was] = [finishedRows.value, savedRows.value];
    return now && hasLabelsAndSettings.value && { metric: metric.value, now, was, labels: labels.value };
  },
  async ({ metric, now, was, labels }, abort) => {
    /** @param {Map<string, ListRow>} scored Unless all of them count, `counted` says how many do. */
    async function totalsOf(scored) {
      const results = [...scored.values()].filter(isCounted).map(({ execution, score, passed, partial }) => {
        const label = labels.has(execution) ? labels.get(execution)?.word === "pass" : null;
        return { score: Number(score), passed, partial, label };
      });
      const counted = results.length < scored.size ? results.length : null;
      return { ...(await call("totals", { metric, results }, abort)), counted };
    }
    const [ofNow, saved] = await Promise.all([totalsOf(now), was && was !== now ? totalsOf(was) : null]);
    return { now: ofNow, saved };
  },
  perMetric,
);

/**
 * Each message of a batch, with `all` the rows so far.
 * @param {Basis} basis
 * @param {AbortSignal} abort
 * @returns {AsyncGenerator<BatchReply & {all: Map<string, ListRow>}>}
 */
async function* scoreAll({ draft }, abort) {
  const all = new Map();
  for await (const message of stream("score-all", { draft }, abort)) {
    for (const row of message.rows) all.set(row.execution, row);
    yield { ...message, all };
  }
}

/**
 * @param {ListRow[]} scored
 * @param {Basis} basis
 */
function keepRows(scored, basis) {
  const merged = new Map(rows.value);
  for (const row of scored) merged.set(row.execution, { ...row, basis });
  known.value = { metric: basis.draft.metric, rows: merged };
}
