// The comparison's tables, of pairs and of one batch's executions, and the start of its script.

import { element } from "../common/dom.js";
import { CONCERN, verdictView } from "../common/result.js";
import { hasWords, searchWords, searchable } from "../common/search.js";
import { choice, followAddress } from "./address.js";
import { FilterForm } from "./form.js";
import { byId, foldingName, isNamed, unpacked } from "./page.js";
import { SIDES, allSteps, differenceView, pairView, requestOf, resultOf, runsOf } from "./pair.js";
import { Panel } from "./panel.js";
import { SIDE_TITLES } from "./side-by-side.js";
import { PagedTable } from "./table.js";
import { describeTrait, hasTrait } from "./traits.js";

/**
 * @import {ComparedRun as Run, PairView as Pair} from "page-types"
 * @import {Column} from "./table.js"
 */

const MAX_SIGNS = 8;

/** @type {Pair[]} */
const pairs = await unpacked("pairs");
/** @type {Map<Run, Pair[]>} Each execution's pair, as each metric judged it. Both have the greatest falls first. */
const pairsOfRun = new Map();
for (const pair of pairs) {
  for (const run of runsOf(pair)) pairsOfRun.set(run, [...(pairsOfRun.get(run) ?? []), pair]);
}
/** @type {{filters: string, pairs: Pair[], runs: Run[], total: number}} What the filters last gave. */
const matching = { filters: "", pairs: [], runs: [], total: 0 };

/** The batch whose executions are listed in place of the pairs, if any. */
function listedSide() {
  return SIDES.find((side) => side === choice("side"));
}

/** @param {Pair} pair */
function isChosen(pair) {
  return /** @type {const} */ (["metric", "moved"]).every((name) => !choice(name) || pair[name] === choice(name));
}

/**
 * Some metrics' views of one pair, with those that the filters choose first.
 * @param {Pair[]} judged
 */
function chosenFirst(judged) {
  return judged.toSorted((first, second) => Number(isChosen(second)) - Number(isChosen(first)));
}

/** @param {Run} run */
function pairOfRun(run) {
  return chosenFirst(pairsOfRun.get(run) ?? [])[0];
}

/**
 * @param {"before" | "after"} name
 * @returns {Column<Pair>}
 */
function halfColumn(name) {
  return {
    name,
    title: SIDE_TITLES[name],
    style: "reason",
    key: (pair) => pair[name].figure,
    draw(pair) {
      const results = runsOf(pair, name).map((run) => resultOf(run, pair.metric));
      const worst = results.find(({ state }) => state === "not-passing") ?? results[0];
      const figure = results.length > 1 && element("strong", pair[name].text);
      return [
        element("span.side-name", SIDE_TITLES[name]),
        element("p.side", figure, ...results.slice(0, MAX_SIGNS).map(verdictView), results.length > MAX_SIGNS && "…"),
        element("p.text", worst?.reason ?? "–"),
      ];
    },
  };
}

/** @type {Column<Pair>[]} */
const pairColumns = [
  {
    name: "id",
    title: "Pair",
    style: "name",
    key: ({ id }) => id,
    draw: (pair) => [pairsTable.opener(pair, pair.id), element("span.request.text", requestOf(pair))],
  },
  {
    name: "metric",
    title: "Metric",
    style: "plain",
    key: ({ metric }) => metric,
    draw: (pair) => foldingName(pair.metric),
  },
  {
    name: "difference",
    title: "Difference",
    style: "plain",
    key: ({ difference }) => difference,
    draw: (pair) => [differenceView(pair)],
  },
  ...SIDES.map(halfColumn),
];

/** @param {Run} run */
function worstResult(run) {
  const shown = run.results.filter(({ metric }) => metric === (choice("metric") || metric));
  return shown.toSorted((first, second) => CONCERN[second.state] - CONCERN[first.state])[0] ?? run.results[0];
}

/** @type {Column<Run>[]} */
const runColumns = [
  {
    name: "id",
    title: "Execution",
    style: "name",
    key: ({ id }) => id,
    draw: (run) => [runsTable.opener(run, run.id), element("span.request.text", run.request)],
  },
  {
    name: "pair",
    title: "Pair",
    style: "plain",
    key: (run) => pairOfRun(run).id,
    draw: (run) => [element("p.pair-name", element("span.side-name", "Pair"), pairOfRun(run).id)],
  },
  {
    name: "result",
    title: "Worst result",
    style: "reason",
    key: (run) => worstResult(run).score,
    draw(run) {
      const result = worstResult(run);
      return [element("p", verdictView(result), " ", element("span.whose", `${result.metric}: `), result.reason)];
    },
  },
];

const LISTING = { prefix: "", pageSize: 25, opening: (/** @type {Pair | Run} */ { id }) => ({ open: id }) };
/** @type {PagedTable<Pair>} */
const pairsTable = new PagedTable(byId("pair-table"), {
  ...LISTING,
  order: "greatest falls first",
  columns: () => pairColumns.filter(({ name }) => name !== "metric" || (byId("metric") && !choice("metric"))),
});
/** @type {PagedTable<Run>} */
const runsTable = new PagedTable(byId("run-table"), {
  ...LISTING,
  order: "in the order of their pairs",
  columns: () => runColumns,
});
const pairsForm = new FilterForm(["search", "side", "metric", "moved", "where"]);
const pairPanel = new Panel((id) => {
  const side = listedSide();
  const run = side && [...pairsOfRun.keys()].find((own) => own.side === side && isNamed(own.id, id));
  const judged = side ? (run && pairsOfRun.get(run)) ?? [] : pairs.filter((pair) => isNamed(pair.id, id));
  return judged.length ? pairView(chosenFirst(judged), run, searchWords(choice("search"))) : null;
});

/** Lists what the filters let through. A finding lets a pair through if it picks any of the pair's executions. */
function filterPairs() {
  const [words, where, side] = [searchWords(choice("search")), choice("where"), listedSide()];
  /** @type {(item: Pair | Run, own: Run[], judged: Pair[]) => boolean} */
  const meets = (item, own, judged) => {
    const reasons = (/** @type {Run} */ run) => judged.map(({ metric }) => resultOf(run, metric).reason);
    const texts = () => [judged[0].id, ...own.flatMap((run) => [run.id, run.request, ...reasons(run)])];
    return (
      judged.some(isChosen) &&
      (!where || own.some((run) => hasTrait(where, run.position))) &&
      (!words.length || hasWords(words, [searchable(item, texts)]))
    );
  };
  const ofSide = [...pairsOfRun].filter(([run]) => run.side === side);
  Object.assign(matching, {
    filters: pairsForm.state,
    pairs: side ? [] : pairs.filter((pair) => meets(pair, runsOf(pair), [pair])),
    runs: ofSide.filter(([run, judged]) => meets(run, [run], judged)).map(([run]) => run),
    total: side ? ofSide.length : pairs.length,
  });
  pairsForm.update({ where: describeTrait });
  byId("pair-table").hidden = Boolean(side);
  byId("run-table").hidden = !side;
}

async function drawComparison() {
  if (matching.filters !== pairsForm.state) filterPairs();
  pairsTable.update(matching.pairs, matching.total);
  runsTable.update(matching.runs, matching.total);
  await pairPanel.update(listedSide() ? runsTable : pairsTable);
}

await followAddress(drawComparison, byId("pairs"));
allSteps();
