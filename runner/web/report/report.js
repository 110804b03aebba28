// The report's table of executions, and the start of its script.

import { counted, element, thousands } from "../common/dom.js";
import { MENUS, NEED_A_VERDICT, disagrees } from "../common/filters.js";
import { PLACES, foundView, itemsHolding } from "../common/passages.js";
import { CONCERN, reasonOf, verdictView } from "../common/result.js";
import { searchWords } from "../common/search.js";
import { choice, followAddress } from "./address.js";
import { changeNote, changesTable } from "./changes.js";
import { detailOf, detailed, metrics, rows } from "./data.js";
import {
  FILTER_NAMES, FILTER_WORDS, filteredRows, hasVerdicts, optionsOf, shownMetrics, valuesOf, worstFirst,
} from "./filters.js";
import { FilterForm, setOptions } from "./form.js";
import { byId, foldingName, isNamed } from "./page.js";
import { Panel } from "./panel.js";
import { labelNote, openedView } from "./results.js";
import { prepareSearch, rowPassages } from "./search.js";
import { PagedTable } from "./table.js";

/**
 * @import {Cell, Row} from "page-types"
 * @import {Column} from "./table.js"
 */

const NARROW = matchMedia("screen and (max-width: 40rem)");
/** More metrics than this share one column on paper, which can't scroll. */
const MAX_PRINTED_COLUMNS = 3;

/** What the filters last gave. */
const listed = {
  filters: "",
  /** @type {Row[]} */
  rows: [],
  /** @type {number[]} The metrics that are shown. */
  shown: [],
  /** @type {string[]} */
  words: [],
  /** @type {string | null} The one of the `PLACES` to which the search is held. */
  place: null,
};

/**
 * The metric with the worst news of an execution; or else one that changed; or else the first.
 * @param {Row} row
 */
function worstMetric({ cells }) {
  const concern = (/** @type {Cell} */ cell) =>
    4 * CONCERN[cell.state] + 2 * Number(disagrees(cell)) + Number("change" in cell);
  return listed.shown.reduce((worst, metric) => (concern(cells[metric]) > concern(cells[worst]) ? metric : worst));
}

/** @param {Row} row */
function reasonView(row) {
  const metric = worstMetric(row);
  const cell = row.cells[metric];
  const whose = listed.shown.length > 1 && element("span.whose", `${metrics[metric].name}: `);
  return [
    element("p", whose, cell.bare ? element("em", "Left out of this table") : element("bdi", reasonOf(cell))),
    listed.words.length > 0 && foundView(rowPassages(row, listed.shown, listed.place), listed.words),
  ];
}

/**
 * @param {Row} row
 * @param {number} metric
 */
function scoreView({ cells }, metric) {
  const cell = cells[metric];
  const label = disagrees(cell) && labelNote(cell);
  return [verdictView(cell), label, cell.change && changeNote(cell.change)];
}

/**
 * A column for each metric; or, where there is no room, one for them all.
 * @param {boolean} isPrinting
 * @returns {Column<Row>[]}
 */
function scoreColumns(isPrinting) {
  if (listed.shown.length <= (isPrinting ? MAX_PRINTED_COLUMNS : NARROW.matches ? 1 : Infinity)) {
    return listed.shown.map((metric) => ({
      name: `score.${metrics[metric].name}`,
      title: metrics[metric].name,
      style: "score",
      key: (row) => row.cells[metric].score,
      draw: (row) => scoreView(row, metric),
    }));
  }
  const named = (/** @type {Row} */ row, /** @type {number} */ metric) =>
    element(
      "p",
      element("span.whose", ...foldingName(metrics[metric].name)),
      element("span", ...scoreView(row, metric)),
    );
  return [
    {
      name: "scores",
      title: "Scores",
      style: "scores",
      key: (row) => row.cells[worstMetric(row)].score,
      draw: (row) => listed.shown.map((metric) => named(row, metric)),
    },
  ];
}

/** @type {PagedTable<Row>} */
const executionsTable = new PagedTable(byId("executions"), {
  prefix: "",
  pageSize: 25,
  order: "worst first",
  opening: ({ id }) => ({ open: id }),
  columns: (isPrinting) => [
    {
      name: "position",
      title: "No.",
      style: "position",
      key: (row) => row.position,
      draw: (row) => [`${row.position}`],
    },
    {
      name: "id",
      title: "Execution",
      style: "name",
      key: (row) => row.id,
      draw: (row) => [executionsTable.opener(row, row.id), element("span.request.text", row.request)],
    },
    ...scoreColumns(isPrinting),
    {
      name: "reason",
      title: "Justification",
      style: "reason",
      key: (row) => reasonOf(row.cells[worstMetric(row)]),
      draw: reasonView,
    },
  ],
});
const filterForm = new FilterForm(["search", "in", "metric", ...FILTER_NAMES], { field: { value: null } });
const changes = byId("changes")?.querySelector("table") ? changesTable() : null;
const executionPanel = new Panel(async (id) => {
  const row = rows.find((candidate) => isNamed(candidate.id, id));
  return row ? openedView(row, await detailOf(row), listed.words, listed.place) : null;
});

/** Reads the steps for searching, and says how far that has come while a search waits. */
function readSteps() {
  return prepareSearch((count) => {
    const progress = `Searching: ${thousands(count)} of ${thousands(detailed.size)} executions read…`;
    byId("search-note").textContent = choice("search") && count < detailed.size ? progress : "";
  });
}

/** Lists the rows that the filters in the address let through, unless the filters change meanwhile. */
async function filterRows() {
  const filters = filterForm.state;
  const isOutdated = () => filters !== filterForm.state;
  const field = choice("field");
  setOptions(byId("value"), field ? optionsOf((row) => valuesOf(row, field)) : []);
  byId("value").closest("label").hidden = !field;
  filterForm.update(FILTER_WORDS);

  const [shown, words, place] = [shownMetrics(), searchWords(choice("search")), choice("in") || null];
  const cut = words.length ? await readSteps() : 0;
  if (isOutdated()) return;
  let found = filteredRows(shown);
  if (words.length) found = await itemsHolding(found, (row) => rowPassages(row, shown, place), words, isOutdated);
  if (isOutdated()) return;
  Object.assign(listed, { filters, shown, words, place, rows: worstFirst(found, shown) });
  const note = `In ${counted(cut, "long execution")}, search stops where a text was cut.`;
  byId("search-note").textContent = cut ? note : "";
}

async function drawReport() {
  if (listed.filters !== filterForm.state) {
    listed.filters = "";
    await filterRows();
    if (listed.filters !== filterForm.state) return;
  }
  executionsTable.update(listed.rows, rows.length);
  changes?.table.update(changes.items);
  if (changes && choice("from") === "changes") await executionPanel.update(changes.table, (changed) => changed.cell);
  else await executionPanel.update(executionsTable);
}

const offersVerdicts = hasVerdicts([...metrics.keys()]);
for (const [name, choices] of Object.entries(MENUS).filter(([name]) => byId(name))) {
  setOptions(byId(name), Object.entries(choices).filter(([value]) => offersVerdicts || !NEED_A_VERDICT.test(value)));
}
setOptions(byId("in"), Object.entries(PLACES));
setOptions(byId("tool"), optionsOf((row) => row.tools));
setOptions(byId("field"), optionsOf((row) => Object.keys(row.fields)).map(([name, words]) => [name, name || words]));
NARROW.addEventListener("change", () => executionsTable.draw());
byId("search").addEventListener("focus", readSteps);
await followAddress(drawReport, byId("executions"));
