/**
 * The gap probe: tells the host when the script uses a part of the payload that the export couldn't fill.
 *
 * It runs in the evaluation that is scored, so it must change nothing. Its proxies pass everything through, and they
 * stand only at a gap: in place of a list or an object, or of the object that holds a text.
 */
'use strict';

const core = require('runtime/core');

const { get, getOwnPropertyDescriptor, has, ownKeys, apply } = Reflect;
const { keys, setPrototypeOf } = Object;
const { toStringTag } = Symbol;
const Watched = Proxy;

const PARSER_KEY = 'AgenticExecutionParserTool.output';
const MAX_IDLE_READS = 50; // Taking a stack is slow, and a loop shows the same line again and again.

/** @type {Record<number, boolean>} */
const used = Object.create(null);
let idleReads = 0;
let isSettingUp = false;

/**
 * @param {number} gap
 * @param {boolean} mayBeIdle A text was read, and only the script's code can tell whether it is then used.
 */
function report(gap, mayBeIdle) {
  if (isSettingUp || used[gap] || (mayBeIdle && idleReads++ >= MAX_IDLE_READS)) return;
  const { call, here } = require('runtime/host');
  used[gap] = call('gap', { gap, stack: here(), may_be_idle: mayBeIdle });
}

/**
 * A list or an object is used once the script looks inside it.
 * @param {object} value
 * @param {number} gap
 */
function watchContainer(value, gap) {
  return new Watched(value, {
    // @ts-expect-error Handlers and descriptors inherit nothing, as the script may add a `set` to every object.
    __proto__: null,
    get(target, key, receiver) {
      if (key !== toStringTag) report(gap, false);
      return get(target, key, receiver);
    },
    has: (target, key) => (report(gap, false), has(target, key)),
    ownKeys: (target) => (report(gap, false), ownKeys(target)),
    getOwnPropertyDescriptor(target, key) {
      report(gap, false);
      const descriptor = getOwnPropertyDescriptor(target, key);
      return descriptor && setPrototypeOf(descriptor, null);
    },
  });
}

/**
 * A text or a null can't be watched, so its holder is. Whatever lists the keys before reading one takes them all.
 * @param {object} holder
 * @param {string} gapKey
 * @param {number} gap
 */
function watchKey(holder, gapKey, gap) {
  let wasListed = false;
  return new Watched(holder, {
    // @ts-expect-error As above.
    __proto__: null,
    get(target, key, receiver) {
      if (key === gapKey) report(gap, !wasListed);
      return get(target, key, receiver);
    },
    ownKeys: (target) => ((wasListed = !isSettingUp), ownKeys(target)),
  });
}

/**
 * Watches whatever the steps lead to, from one of them on. Returns what is to stand in the value's place.
 * @param {any} value
 * @param {number} gap
 * @param {number} depth
 * @returns {unknown}
 */
function watch(value, gap, depth) {
  const steps = core.gaps[gap];
  if (typeof value !== 'object' || value === null) return value;
  if (depth === steps.length) return watchContainer(value, gap);
  const found = steps[depth] === '*' ? keys(value) : [steps[depth]];
  let holder = value;
  for (let i = 0; i < found.length; i++) {
    const item = value[found[i]];
    if (typeof item === 'object' && item !== null) value[found[i]] = watch(item, gap, depth + 1);
    else if (depth === steps.length - 1) holder = watchKey(holder, found[i], gap);
  }
  return holder;
}

/** @param {any} envelope */
function watchEnvelope(envelope) {
  isSettingUp = true;
  for (let gap = 0; gap < core.gaps.length; gap++) watch(envelope, gap, 0);
  isSettingUp = false;
  return envelope;
}

const delivered = /** @type {any} */ (globalThis).context[PARSER_KEY];
if (typeof delivered === 'string') {
  JSON.parse = new Watched(JSON.parse, {
    apply(parse, receiver, values) {
      const parsed = apply(parse, receiver, values);
      return values[0] === delivered ? watchEnvelope(parsed) : parsed;
    },
  });
} else watchEnvelope(delivered);
