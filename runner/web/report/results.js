// What an open execution shows: each metric's result, beside the steps.

import { button, element, highlight } from "../common/dom.js";
import { executionView } from "../common/execution.js";
import { disagrees } from "../common/filters.js";
import { reasonOf, reasonViews, verdictView } from "../common/result.js";
import { changeNote, sideView } from "./changes.js";
import { metrics } from "./data.js";

/** @import {Cell, Detail, ResultView, Row} from "page-types" */

/**
 * An open execution.
 * @param {Row} row
 * @param {Detail | undefined} detail
 * @param {string[]} words Those of the search, which are marked.
 * @param {string | null} place The only one in which to mark them.
 */
export function openedView(row, detail, words, place) {
  const cards = row.cells.map((cell, metric) => resultView(cell, metric, detail?.results[metric] ?? cell));
  const results = element("div.results", element("h3", "Results"), ...cards);
  const story = detail ? detail.execution && executionView(detail.execution, { words, place }) : absenceView(row);
  const hits = highlight(cards, place && place !== "result" ? [] : words);
  const [best] = hits.toSorted((first, second) => first.rank - second.rank);
  if (!story?.querySelector("mark.current")) best?.mark.classList.add("current");
  return element("div.opened", results, element("div.story", story, row.command && commandView(row.command)));
}

/**
 * A result's label, which stands out where the verdict differs from it.
 * @param {Cell} cell
 */
export function labelNote(cell) {
  const tone = disagrees(cell) ? ".disagrees" : "";
  return cell.label && element(`span.label${tone}`, `${tone && "but "}labelled ${cell.label.word}`);
}

/**
 * @param {Cell} cell
 * @param {number} metric
 * @param {ResultView} result
 */
function resultView(cell, metric, result) {
  const { name, passMark } = metrics[metric];
  const { change, label } = cell;
  const sides =
    change?.before &&
    element(
      "div.sides",
      element("div", element("p.small", "Baseline"), ...sideView(change, "before", change.reasonBefore)),
      element("div", element("p.small", "Now"), ...sideView(change, "after", reasonOf(result))),
    );
  const isSaidInSides = sides && result.indicators?.every((indicator) => !indicator.name && !indicator.info);
  const mark = passMark && element("span", `pass mark ${passMark}`);
  const isPartial = cell.state === "not-passing" && result.indicators?.some(({ score }) => score === null);
  const cause = isPartial && element("span.under", "can't pass while an indicator has an error");
  return element(
    "div.result",
    element("div.heading", element("h4", name), verdictView(cell)),
    element("p.notes", mark, cause, labelNote(cell), change && changeNote(change)),
    label?.note &&
      element("p.label-note", element("span.small", "The label's note "), element("span.text", label.note)),
    sides,
    ...reasonViews(isSaidInSides ? { ...result, indicators: [] } : result),
  );
}

/** @param {Row} row */
function absenceView(row) {
  const what = row.cells[0].bare ? "justifications, logs and steps" : "logs and steps";
  return element(
    "div",
    element("h3", "Request"),
    element("p.text", row.request),
    row.tools.length > 0 && element("p.small", `Tools that it called: ${row.tools.join(", ")}`),
    element(
      "p.notice",
      `To stay small, this page leaves out this execution's ${what}. Its results are whole in `,
      element("code", "results.jsonl"),
      ".",
    ),
  );
}

/** @param {string} command */
function commandView(command) {
  const code = element("code", command);
  const copy = async () => {
    getSelection()?.selectAllChildren(code);
    // Where the browser refuses, the text is at least selected.
    await navigator.clipboard?.writeText(command).then(
      () => (copier.textContent = "Copied"),
      () => {},
    );
  };
  const copier = button("button", copy, "Copy");
  const caption = element("p.small", "To see all of it, in the folder where the batch was run:");
  return element("div.command", caption, element("div.buttons", code, copier));
}
