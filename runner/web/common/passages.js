// The texts of an execution that a search reads, each with who said it.

import { element, highlight } from "./dom.js";
import { plainText } from "./json.js";
import { hasWords, rankedPatterns } from "./search.js";

/**
 * @import {ExecutionView, StepView} from "page-types"
 * @typedef {keyof typeof PLACES | "other"} Place
 * @typedef {object} Passage
 * @property {Place} place
 * @property {string} text
 * @property {string} [title] What to call it, where its place's words won't do.
 * @property {number} [metric] The metric whose result it is part of.
 */

/** The places to which a search can be held, with their words. A hit in an earlier one is shown first. */
export const PLACES = {
  user: "User",
  agent: "Agent",
  thought: "Thought",
  input: "Call input",
  output: "Call output",
  result: "Result",
};
const PLACE_ORDER = [...Object.keys(PLACES), "other"];
/** The call by which an agent on the platform talks: its inputs are the agent's words, and its output the user's. */
export const TALKING_CALL = "FALLBACK";
/** Characters of a passage that are shown before a hit, and after it. */
const [BEFORE_HIT, AFTER_HIT] = [30, 90];
/** Milliseconds for which a search may keep the page from answering. */
const SEARCH_SLICE = 25;

/**
 * A message's one passage; or a call's two, of which the first has its name.
 * @param {StepView} step
 * @returns {Passage[]}
 */
export function stepPassages(step) {
  if (step.kind !== "call") return [{ place: step.kind, text: step.text }];
  const isTalk = step.name === TALKING_CALL;
  return [
    { place: isTalk ? "agent" : "input", text: `${step.name} ${plainText(step.inputs.json)}` },
    { place: isTalk ? "user" : "output", text: plainText(step.output.json) },
  ];
}

/**
 * The passages of the steps, and of the payload's other parts.
 * An execution's own inputs are left out: they may hold what it should have done, such as expected calls.
 * @param {ExecutionView} execution
 * @returns {Passage[]}
 */
export function executionPassages({ steps, other }) {
  const parts = other.filter(([, path]) => path);
  return [
    ...steps.flatMap(stepPassages),
    ...parts.map(([title, , { json }]) => /** @type {Passage} */ ({ place: "other", title, text: plainText(json) })),
  ];
}

/**
 * The passages of one place; or all, if none is named.
 * @template {Passage} Item
 * @param {Item[]} passages
 * @param {string | null} place
 */
export function passagesIn(passages, place) {
  return place ? passages.filter((passage) => passage.place === place) : passages;
}

/**
 * The items whose passages hold every word. The page stays usable meanwhile.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => Passage[]} passagesOf
 * @param {string[]} words
 * @param {() => boolean} isOutdated Ends the search early, with a part of its answer.
 */
export async function itemsHolding(items, passagesOf, words, isOutdated) {
  const found = [];
  let pauseAt = performance.now() + SEARCH_SLICE;
  for (const item of items) {
    if (hasWords(words, passagesOf(item).map(({ text }) => text))) found.push(item);
    if (performance.now() < pauseAt) continue;
    await new Promise((resume) => setTimeout(resume));
    if (isOutdated()) break;
    pauseAt = performance.now() + SEARCH_SLICE;
  }
  return found;
}

/**
 * The passages that hold the most telling of a search's patterns, with the one to show first.
 * @template {Passage} Item
 * @param {Item[]} passages
 * @param {string[]} words
 */
export function bestHits(passages, words) {
  const pattern = rankedPatterns(words).find((candidate) => passages.some(({ text }) => candidate.test(text)));
  const hits = passages.filter(({ text }) => pattern?.test(text));
  hits.sort((first, second) => PLACE_ORDER.indexOf(first.place) - PLACE_ORDER.indexOf(second.place));
  return { pattern, hits };
}

/**
 * The best hit with the text around it, under the names of all who said it.
 * @param {Passage[]} passages
 * @param {string[]} words
 * @param {number} before The most characters to show before the hit.
 */
export function foundView(passages, words, before = BEFORE_HIT) {
  const { pattern, hits } = bestHits(passages, words);
  const match = pattern?.exec(hits[0].text);
  if (!match) return null;
  const end = match.index + match[0].length + AFTER_HIT;
  const around = match.input.slice(Math.max(0, match.index - before), end);
  const whole = around.replace(/^\p{Surrogate}|\p{Surrogate}$/gu, "");
  const excerpt = element("bdi", match.index > before && "…", whole, end < match.input.length && "…");
  highlight(excerpt, words);
  const told = hits.filter(({ place }, index) => !index || place !== "other");
  const [first, ...others] = new Set(told.map(({ title, place }) => title ?? PLACES[/** @type {"user"} */ (place)]));
  const also = others.length > 0 && ` (also ${others.join(", ")})`;
  return element("p.found-in", element("span.said-by", element("strong", first), also, ": "), excerpt);
}
