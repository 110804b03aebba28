// Finds words in what an agent did, and in what the metrics said of it.

import { isCut } from "../common/execution.js";
import { plainText } from "../common/json.js";
import { executionPassages, passagesIn } from "../common/passages.js";
import { reasonOf } from "../common/result.js";
import { detailPieces, metrics, rows } from "./data.js";

/**
 * @import {Detail, Row} from "page-types"
 * @import {Passage} from "../common/passages.js"
 */

/** @type {Map<number, Passage[]>} By position. Of the details, only these texts stay in memory. */
const passagesByRow = new Map();
/** @type {Promise<number> | undefined} */
let readingDetails;

/**
 * Unpacks all that a search reads, the first time, and gives the number of executions in which a text was cut.
 * @param {(count: number) => void} tell Told how many executions have been read so far.
 */
export function prepareSearch(tell) {
  async function read() {
    const byPosition = new Map(rows.map((row) => [row.position, row]));
    let [count, cut] = [0, 0];
    for await (const details of detailPieces()) {
      for (const detail of details) {
        passagesByRow.set(detail.position, allPassages(/** @type {Row} */ (byPosition.get(detail.position)), detail));
      }
      cut += details.filter(({ execution }) => execution && isCut(execution)).length;
      tell((count += details.length));
    }
    return cut;
  }
  return (readingDetails ??= read());
}

/**
 * What a search reads of a row, once it is prepared.
 * @param {Row} row
 * @param {number[]} shown The metrics whose results count.
 * @param {string | null} place
 */
export function rowPassages(row, shown, place) {
  const all = passagesByRow.get(row.position) ?? allPassages(row, undefined);
  passagesByRow.set(row.position, all);
  const isAll = shown.length === metrics.length;
  return passagesIn(isAll ? all : all.filter(({ metric }) => metric === undefined || shown.includes(metric)), place);
}

/**
 * @param {Row} row
 * @param {Detail | undefined} detail
 */
function allPassages(row, detail) {
  const passages = /** @type {Passage[]} */ ([
    ...(detail?.execution ? executionPassages(detail.execution) : []),
    { place: "user", text: row.request },
    { place: detail ? "other" : "input", title: "Tools", text: row.tools.join(", ") },
    ...Object.entries(row.fields).map(([title, values]) => ({ place: "other", title, text: values.join(", ") })),
    { place: "other", title: "Id", text: row.id },
    ...metrics.flatMap((_, metric) => resultPassages(row, detail, metric)),
  ]);
  return passages.filter(({ text }) => text);
}

/**
 * @param {Row} row
 * @param {Detail | undefined} detail
 * @param {number} metric
 */
function resultPassages(row, detail, metric) {
  const { name } = metrics[metric];
  const cell = row.cells[metric];
  const result = detail?.results[metric] ?? cell;
  const values = [result.generated, ...(result.indicators ?? []).map(({ info }) => info)];
  return [
    [name, `${result.error?.code ?? ""} ${reasonOf(result)}`],
    [name, values.flatMap((value) => (value ? plainText(value.json) : [])).join(" ")],
    ["Warning", (result.warnings ?? []).map(({ code, message }) => `${code} ${message}`).join("\n")],
    ["Log", (result.log ?? []).map(([, message]) => message).join("\n")],
    ["Label's note", cell.label?.note ?? ""],
    ["Baseline", cell.change?.reasonBefore ?? ""],
  ].map(([title, text]) => ({ place: "result", title, text, metric }));
}
