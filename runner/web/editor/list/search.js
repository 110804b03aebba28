// The search box above the list. Words are found here, as in the report; a query is put to the server.

import { plainText } from "../../common/json.js";
import { PLACES, executionPassages, foundView, itemsHolding, passagesIn } from "../../common/passages.js";
import { hasWords, searchWords } from "../../common/search.js";
import { call, stream } from "../api.js";
import { element, field, fill, having, part } from "../dom.js";
import { labels } from "../labels.js";
import { computed, effect, sameJson, signal } from "../reactive.js";
import { resource } from "../resource.js";
import { rows } from "../scores.js";
import { executions } from "../state.js";

/**
 * @import {Passage} from "../../common/passages.js"
 * @import {Searched} from "page-types"
 * @typedef {{passages: Passage[], setup: Passage}} Texts
 * @typedef {{words: string[], place: string, ids: Set<string>[], texts?: Map<string, Texts>}} Found
 *   The ids that each word finds in the executions themselves; or, with no words, those that a query finds.
 */

const SEARCH_PAUSE_MS = 150;
const QUERY = /^where\s+/i;
/** Runs share their instructions, so a word in those would find them all. They are searched only on request. */
const SETUP = { place: "setup", title: "Instructions" };
/** Characters that a row has room for before a hit. */
const BEFORE_HIT = 8;

/** What the search box holds. */
const sought = signal("");
/** The place to which the search is held, or "". */
const soughtIn = signal("");
const words = computed(() => (QUERY.test(sought.value) ? [] : searchWords(sought.value)), sameJson);
const hasSearched = signal(false);

/** Each execution's texts, by id. They are fetched for the first search, and kept for later ones. */
const texts = resource(
  () => hasSearched.value && { data: executions.value },
  async (_, abort) => {
    /** @type {Map<string, Texts>} */
    const all = new Map();
    for await (const some of stream("searched", {}, abort)) for (const item of some) all.set(item.id, textsOf(item));
    return all;
  },
);

const search = resource(
  () => {
    if (!words.value.length) return sought.value && { where: sought.value.replace(QUERY, ""), data: executions.value };
    return texts.value && { words: words.value, place: soughtIn.value, texts: texts.value };
  },
  /** @returns {Promise<Found>} */
  async ({ where = "", words = [], place = "", texts }, abort) => {
    if (!texts) return { words, place, ids: [new Set(await call("matching", { where }, abort))] };
    const ids = [];
    for (const word of words) {
      const passagesOf = (/** @type {string} */ id) => ownPassages(texts.get(id), place);
      ids.push(new Set(await itemsHolding([...texts.keys()], passagesOf, [word], () => abort.aborted)));
    }
    return { words, place, ids, texts };
  },
  { pause: () => SEARCH_PAUSE_MS },
);

const searchError = computed(() => search.error || (words.value.length ? texts.error : ""));

/** Whether the list doesn't yet answer what the search box holds. */
export const isSearching = computed(() => Boolean(sought.value) && search.isStale && !searchError.value);

/** The words to mark in an execution, and the place in which to mark them. */
export const marked = computed(() => {
  const { words = [], place = "" } = (sought.value && search.last) || {};
  return { words, place };
}, sameJson);

export function setUpSearch() {
  const places = [["", "Anywhere"], ...Object.entries(PLACES), [SETUP.place, SETUP.title]];
  fill(part("found-in"), ...places.map(([value, title]) => having(element("option", title), { value })));
  field("found-in").addEventListener("change", () => (soughtIn.value = field("found-in").value));
  field("search").addEventListener("input", () => (sought.value = field("search").value.trim()));
  effect(() => {
    part("found-in").hidden = !words.value.length;
    if (words.value.length) hasSearched.value = true;
  });
}

/**
 * Puts a text in the search box.
 * @param {string} text
 */
export function searchFor(text) {
  sought.value = field("search").value = text;
}

/**
 * A sentence on the search, where the list doesn't speak for itself.
 * @param {boolean} isListEmpty
 */
export function searchRemark(isListEmpty) {
  const isQueryLike = isListEmpty && /[=<>]|LIKE/.test(sought.value) && search.value?.words.length;
  if (isQueryLike) return 'Nothing has these words. For a query, begin with "where".';
  return searchError.value || (words.value.length && texts.isStale ? "Searching…" : "");
}

/**
 * Whether the search leaves an execution in the list.
 * @param {string} id
 */
export function isFound(id) {
  if (!sought.value || searchError.value) return !searchError.value;
  const { words = [], place = "", ids = [] } = search.last ?? {};
  if (!words.length) return ids.every((found) => found.has(id));
  const elsewhere = words.filter((_, index) => !ids[index].has(id));
  return hasWords(elsewhere, resultPassages(id, place).map(({ text }) => text));
}

/**
 * Who said the words in an execution, and what stands around them; or `null`.
 * @param {string} id
 */
export function hitView(id) {
  const { words, place } = marked.value;
  if (!words.length) return null;
  const passages = [...ownPassages(search.last?.texts?.get(id), place), ...resultPassages(id, place)];
  return foundView(passages, words, BEFORE_HIT);
}

/**
 * @param {Searched} searched
 * @returns {Texts}
 */
function textsOf({ id, execution, setup }) {
  const agents = [...new Set(execution.steps.map(({ agent }) => agent))];
  const facts = [...execution.facts, ["Agents", agents.join(", ")], ["Id", id]];
  const other = (/** @type {string[]} */ [title, text]) => /** @type {Passage} */ ({ place: "other", title, text });
  const passages = [...executionPassages(execution), ...facts.map(other)];
  return { passages, setup: other([SETUP.title, plainText(setup)]) };
}

/**
 * @param {Texts | undefined} own
 * @param {string} place
 */
function ownPassages(own, place) {
  return !own ? [] : place === SETUP.place ? [own.setup] : passagesIn(own.passages, place);
}

/**
 * The justification and the label's note, which change as the author works.
 * @param {string} id
 * @param {string} place
 */
function resultPassages(id, place) {
  /** @type {Passage[]} */
  const passages = [
    { place: "result", text: rows.value.get(id)?.reason ?? "" },
    { place: "result", title: "Label's note", text: labels.value.get(id)?.note ?? "" },
  ];
  return passagesIn(passages, place);
}
