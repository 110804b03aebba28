/**
 * The part of the watch probe that notes where a script lists keys, and Rhino would list them otherwise.
 * Here, keys that are whole numbers come first, ascending. There, they stay in the order in which they were added.
 */
'use strict';

const { envelope, parse } = require('runtime/core');
const { hooks } = require('runtime/host');
const { fields } = require('runtime/truthiness');
const { isScalar, kept, suspect, unnoted } = require('watch/notes');
const { PARSER_KEY } = require('watch/reads');
const { toList } = require('watch/texts');

const { keys } = Object;
const { isArray } = Array;

const WHOLE_NUMBER = /^(0|[1-9]\d{0,9})$/;
const NUMBER_KEYS = /"(\d+"\s*:)/g;
const MARK = '\ue000';

/** @type {WeakMap<object, Set<string>>} The keys in the order of their adding, for objects with a whole-number key. */
const orders = new WeakMap();

/** @param {unknown} value */
const isRecord = (value) => typeof value === 'object' && value !== null && !isArray(value);

/** For the `key` of `holder[key] = value`. */
hooks.store = (/** @type {number} */ pair, /** @type {any} */ given) => {
  const holder = /** @type {object} */ (kept[pair]);
  const key = fields.get(given)?.() ?? given;
  if (isRecord(holder) && (typeof key === 'string' || typeof key === 'number')) {
    if (!orders.has(holder) && WHOLE_NUMBER.test(`${key}`)) orders.set(holder, new Set(keys(holder)));
    orders.get(holder)?.add(`${key}`);
  }
  return hooks.search(pair, given);
};

/**
 * Keeps the order of the keys in JSON text, by parsing it again with its whole-number keys disguised.
 * @param {unknown} text
 * @param {unknown} data What it was parsed into.
 */
function rememberOrder(text, data) {
  /** @type {(disguised: any, real: any) => void} */
  const walk = (disguised, real) => {
    if (typeof disguised !== 'object' || !disguised || typeof real !== 'object' || !real) return;
    const written = keys(disguised);
    const order = written.map((key) => key.replace(MARK, ''));
    if (written.some((key) => key[0] === MARK)) orders.set(real, new Set(order));
    written.forEach((key, index) => walk(disguised[key], real[order[index]]));
  };
  const marked = typeof text === 'string' && text.replace(NUMBER_KEYS, `"${MARK}$1`);
  if (marked && marked !== text) unnoted(() => walk(parse(marked), data));
}

/**
 * What is to stand for an object whose keys are listed.
 * @param {any} holder
 */
function inOrder(holder) {
  const order = orders.get(holder);
  if (!order) return holder;
  const here = keys(holder);
  const present = new Set(here);
  const there = [...new Set([...order, ...here])].filter((key) => present.has(key));
  const at = here.findIndex((key, index) => key !== there[index]);
  if (at < 0 || !suspect('key-order', here[at], there[at])) return holder;
  return new Proxy(holder, { ownKeys: () => [...new Set([...there, ...Reflect.ownKeys(holder)])] });
}

/** For the object of a `for...in`. */
hooks.listKeys = (/** @type {unknown} */ holder) => inOrder(toList(holder));

/** For the argument of `Object.keys` and its kin. Rhino throws on a string or a number, as all engines do on null. */
hooks.listOwnKeys = (/** @type {any} */ holder) => {
  const isRefused = isScalar(holder) && suspect('keys-of-text', typeof holder, `${holder}`.slice(0, 40));
  return isRefused ? null : hooks.listKeys(holder);
};

/** For the argument of `JSON.stringify`. */
hooks.writeKeys = inOrder;

const parseWatched = JSON.parse;
JSON.parse = (text, reviver) => {
  const data = parseWatched(text, reviver);
  rememberOrder(text, data);
  return data;
};
const delivered = unnoted(() => /** @type {any} */ (globalThis).context[PARSER_KEY]);
if (typeof delivered === 'object') rememberOrder(envelope, delivered);
