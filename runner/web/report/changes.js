// Changes from the baseline: the note beside a score, the two sides of a change, and their table.

import { decoration, element } from "../common/dom.js";
import { reasonOf } from "../common/result.js";
import { metrics, missing, rows } from "./data.js";
import { byId, foldingName } from "./page.js";
import { PagedTable } from "./table.js";

/**
 * @import {Cell, ChangeView, Missing, Movement} from "page-types"
 * @import {Column} from "./table.js"
 * @typedef {Missing & {cell?: Cell}} Changed A result that went missing has no cell.
 */

/** @type {Record<Movement, string>} The gravest first. */
const CHANGES = {
  dropped: "Dropped",
  missing: "Went missing",
  flipped: "Flipped",
  rose: "Rose",
  changed: "Changed",
  appeared: "Appeared",
};

/**
 * What a result was, in a word or two.
 * @param {ChangeView} change
 */
export function changeNote(change) {
  if (change.kind === "appeared") return changeLabel(change, "new");
  const was = change.kind === "flipped" ? change.before?.verdict : change.before?.text;
  return changeLabel(change, element("span.unseen", `${change.kind}, `), `was ${was}`);
}

/**
 * One side of a change: its score, its verdict if that flipped, and its justification.
 * @param {ChangeView} change
 * @param {"before" | "after"} which
 * @param {string} reason
 */
export function sideView(change, which, reason) {
  const flip = change.isFlip && ` ${change[which]?.verdict}`;
  return [element("p.side", element("strong", change[which]?.text ?? "–"), flip), element("p.text", reason)];
}

/** The table of changes, with the gravest first, and its items. */
export function changesTable() {
  /** @type {Column<Changed>[]} */
  const columns = [
    { name: "id", title: "Execution", style: "name", key: ({ id }) => id, draw: (row) => [table.opener(row, row.id)] },
    {
      name: "metric",
      title: "Metric",
      style: "plain",
      key: ({ metric }) => metrics[metric].name,
      draw: ({ metric }) => foldingName(metrics[metric].name),
    },
    {
      name: "change",
      title: "Change",
      style: "plain",
      key: gravity,
      draw: ({ change }) => [changeLabel(change, CHANGES[change.kind])],
    },
    sideColumn("before", "Before", ({ change }) => change.reasonBefore),
    sideColumn("after", "After", ({ cell }) => (cell ? reasonOf(cell) : "")),
  ];
  /** @type {PagedTable<Changed>} */
  const table = new PagedTable(byId("changes"), {
    prefix: "changes-",
    pageSize: 10,
    order: "gravest first",
    columns: () => columns,
    opening: ({ id, cell }) => (cell ? { open: id, from: "changes" } : null),
  });
  /** @type {Changed[]} */
  const items = [
    ...rows.flatMap(({ id, cells }) =>
      cells.flatMap((cell, metric) => (cell.change ? { id, metric, change: cell.change, cell } : [])),
    ),
    ...missing,
  ];
  items.sort((first, second) => gravity(first) - gravity(second) || size(second) - size(first));
  return { table, items };
}

/** @param {Changed} changed */
function size({ change: { before, after } }) {
  return Math.abs((after?.score ?? NaN) - (before?.score ?? NaN)) || 0;
}

/** @param {Changed} changed */
function gravity({ change }) {
  return 2 * Object.keys(CHANGES).indexOf(change.kind) - Number(change.isFlip);
}

/**
 * @param {"before" | "after"} name
 * @param {string} title
 * @param {(changed: Changed) => string} reason
 * @returns {Column<Changed>}
 */
function sideColumn(name, title, reason) {
  return {
    name,
    title,
    style: "reason",
    key: ({ change }) => change[name]?.score ?? null,
    draw: (changed) => [element("span.side-name", title), ...sideView(changed.change, name, reason(changed))],
  };
}

/**
 * @param {ChangeView} change
 * @param {...import("../common/dom.js").Child} words
 */
function changeLabel(change, ...words) {
  return element(`span.change.${change.kind}`, decoration("sign"), ...words);
}
