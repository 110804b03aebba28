/**
 * The watch probe: notes what the script reads from its inputs and the parser's output.
 * It only observes; `metricrig.diagnosis` decides what is worth a warning.
 */
'use strict';

const { call, here, hooks, stringify } = require('runtime/host');

const { parse } = JSON;
const { assign, hasOwn, keys } = Object;
const { isArray } = Array;
const { Map, Proxy, Reflect, Set } = globalThis;

const PARSER_KEY = 'AgenticExecutionParserTool.output';
const MAX_READS = 20000;
const MAX_OF_A_KIND = 5000; // Each other kind has its own room, so that reads can't crowd it out.
const MAX_SIGHTINGS = 8; // Of one thing. Taking a stack is slow, and a loop shows the same line again and again.
const MAX_TEXT = 200;
const FIXED_WORDS = new Set(['status', 'role', 'state', 'runType', 'executionMode', 'agenticWorkflow']);
const PROTOCOL_KEYS = new Set(['toJSON', 'then']); // The engine itself asks for these.

/** @typedef {Array<string | number>} Path From `context`, `inputs` or `envelope`. */

/** @type {object[]} */
const events = [];
/** @type {Map<string, number>} */
const stacks = new Map();
/** @type {Map<string, number>} */
const sightings = new Map();
/** @type {Map<unknown, Path>} Where each watched object stands. */
const paths = new Map();
/** @type {Map<string, Path>} Where each text was last read from. */
const origins = new Map();
/** @type {Map<string, Path>} Where each of the platform's own words was read from. */
const words = new Map();
/** @type {Record<string, number>} */
const counts = Object.create(null);
/** @type {Set<string>} Agents' and tools' names, as they are and as scripts normalise them. */
const names = new Set();
/** @type {Record<number, unknown>} */
const kept = Object.create(null);
let paused = 0;

/**
 * @param {string} kind
 * @param {Path} path
 * @param {string} key
 * @param {unknown} [value]
 */
function note(kind, path, key, value) {
  if (paused || counts[kind] >= (kind === 'read' ? MAX_READS : MAX_OF_A_KIND)) return;
  const identity = `${kind}\0${path.join('\0')}\0${key}\0${kind === 'read' || kind === 'miss' ? '' : value}`;
  const seen = sightings.get(identity) || 0;
  if (seen >= MAX_SIGHTINGS) return;
  sightings.set(identity, seen + 1);
  counts[kind] = (counts[kind] || 0) + 1;
  const stack = here();
  if (!stacks.has(stack)) stacks.set(stack, stacks.size);
  events.push({ __proto__: null, kind, path, key, value, stack: stacks.get(stack) });
}

/**
 * A value as an event shows it: itself if it is small, or else an empty one of its kind.
 * @param {unknown} value
 */
function glimpse(value) {
  if (typeof value === 'string') return value.slice(0, MAX_TEXT);
  if (typeof value === 'object' && value !== null) return isArray(value) ? [] : {};
  return typeof value === 'number' || typeof value === 'boolean' ? value : null;
}

/**
 * Watches parsed JSON, in place and at once, so that identity and freezing work as usual.
 * @param {any} data
 * @param {Path} path
 * @returns {any}
 */
function watch(data, path) {
  if (typeof data !== 'object' || data === null) return data;
  const isList = isArray(data);
  for (const key of keys(data)) {
    const isWrapper = path.length === 1 && path[0] === 'envelope' && key === 'output';
    data[key] = watch(data[key], isWrapper ? path : [...path, isList ? Number(key) : key]);
  }
  const list = path[path.length - 2];
  if ((list === 'agents' || list === 'tools') && path.length <= 7 && typeof data.name === 'string') {
    for (const name of [data.name, data.name.toLowerCase(), data.name.toUpperCase()]) names.add(name).add(name.trim());
  }
  return observed(data, path);
}

/** @param {Path} path */
const isFreeForm = (path) => path.some((step) => ['inputs', 'output', 'subTask', 'context'].includes(`${step}`));

/**
 * @param {any} data
 * @param {Path} path
 * @returns {any}
 */
function observed(data, path) {
  const isList = isArray(data);
  /** @param {string | symbol} key */
  const look = (key) => {
    if (key === Symbol.toPrimitive && !isList) note('coerce', path, '');
    if (typeof key !== 'string' || paused) return;
    const isIndex = isList && /^-?\d+$/.test(key);
    if (hasOwn(data, key)) {
      const value = data[key];
      if (typeof value === 'string') origins.set(value, key === PARSER_KEY ? ['envelope'] : [...path, key]);
      if (typeof value === 'string' && FIXED_WORDS.has(key) && !isFreeForm(path)) words.set(value, [...path, key]);
      if (!isIndex || typeof value !== 'object') note('read', path, key, glimpse(value));
    } else if (!isIndex && !(key in data) && !PROTOCOL_KEYS.has(key)) {
      note('miss', path, key, isList ? [] : keys(data).slice(0, 100));
    }
  };
  const proxy = new Proxy(data, {
    get: (_, key, receiver) => (look(key), Reflect.get(data, key, receiver)),
    has: (_, key) => (look(key), key in data),
    getOwnPropertyDescriptor(_, key) {
      if (!hasOwn(data, key)) look(key);
      return Reflect.getOwnPropertyDescriptor(data, key);
    },
    set(_, key, value) {
      if (typeof key === 'string' && !hasOwn(data, key)) note('write', path, key);
      return Reflect.set(data, key, value);
    },
  });
  paths.set(proxy, path);
  return proxy;
}

/** Follows watched data into JSON text and out again. Serialising it all is not a read of each key. */
function followJson() {
  JSON.parse = (text, reviver) => {
    const data = parse(text, reviver);
    const path = origins.get(text);
    if (!path) return data;
    note('parse', path, '');
    return watch(data, path);
  };
  JSON.stringify = (/** @type {any} */ value, /** @type {any[]} */ ...rest) => {
    const path = paths.get(value);
    let text;
    paused++;
    try {
      text = Reflect.apply(stringify, undefined, [value, ...rest]);
    } finally {
      paused--;
    }
    if (path && typeof text === 'string') {
      origins.set(text, path);
      note('serialise', path, '', glimpse(text));
    }
    return text;
  };
}

/** A property that no string has is looked for last behind `String.prototype`. */
function followTexts() {
  const behindStrings = new Proxy(Object.prototype, {
    get(target, key, text) {
      const isUnknown = typeof key === 'string' && !(key in target) && !PROTOCOL_KEYS.has(key) && !/^-?\d+$/.test(key);
      const path = isUnknown && typeof text === 'string' && origins.get(text);
      if (path) note('text', path, key, holdsKey(text, key));
      return Reflect.get(target, key, text);
    },
    getPrototypeOf: (target) => target,
  });
  Object.setPrototypeOf(String.prototype, behindStrings);
}

/**
 * Whether a text is JSON that has the key.
 * @param {string} text
 * @param {string} key
 */
function holdsKey(text, key) {
  try {
    return hasOwn(parse(text), key);
  } catch {
    return false;
  }
}

/**
 * Watches a shallow copy of watched data as it would the original.
 * @param {any} copy
 * @param {any} original
 */
function watchCopy(copy, original) {
  const path = paths.get(original);
  if (!path || isArray(original) || paths.has(copy)) return copy;
  for (const key of keys(copy)) if (!keys(original).includes(key)) note('write', path, key);
  return observed(copy, path);
}

function followCopies() {
  Object.assign = (/** @type {any} */ target, /** @type {any[]} */ ...sources) =>
    watchCopy(assign(target, ...sources), sources.find((source) => paths.has(source)));
  hooks.copy = (/** @type {number} */ pair, /** @type {unknown} */ copy) => watchCopy(copy, kept[pair]);
}

hooks.keep = (/** @type {number} */ pair, /** @type {unknown} */ value) => (kept[pair] = value);
module.exports = { note, kept, names, origins, paths, words };

const reportCoverage = hooks.report;
hooks.report = () => {
  if (reportCoverage) reportCoverage();
  call('observe', { events, stacks: [...stacks.keys()] });
};

const root = /** @type {any} */ (globalThis);
if (PARSER_KEY in root.context) root.context[PARSER_KEY] = watch(root.context[PARSER_KEY], ['envelope']);
root.context = observed(root.context, ['context']);
root.currentInputs = observed(root.currentInputs, ['inputs']);
followJson();
followTexts();
followCopies();
