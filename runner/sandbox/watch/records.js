/** The part of the watch probe that notes a script's queries, and what it does with a record's fields. */
'use strict';

const { hooks } = require('runtime/host');
const { fields } = require('runtime/truthiness');
const { MAX_TEXT, isScalar, kept, note } = require('watch/notes');

const MAX_ITEMS = 100;

let queries = 0;

/** The server API calls this after each query. Its number keeps one that is repeated from passing for the same. */
hooks.queried = (/** @type {string} */ table, /** @type {string} */ query, /** @type {number} */ rows) =>
  note('query', [queries++], table, [query, rows]);

/** The server API calls this when `getValue` reads a true/false field. */
hooks.flagRead = (/** @type {string} */ field) => note('flag', [], field);

/**
 * Notes where two values differ only because one is a field's object. An empty field is often tried in every way.
 * @param {any} one
 * @param {any} other
 */
function comparedAsObjects(one, other) {
  const [readOne, readOther] = [fields.get(one), fields.get(other)];
  if (one === other || !(readOne || readOther)) return;
  const [first, second] = [readOne ? readOne() : one, readOther ? readOther() : other];
  if (isScalar(first) && isScalar(second) && first !== '' && `${first}` === `${second}`) {
    note('field', [], readOne && readOther ? 'fields' : 'value', `${first}`.slice(0, MAX_TEXT));
  }
}

const { compare } = hooks;

hooks.compare = (/** @type {number} */ pair, /** @type {boolean} */ isStrict, /** @type {any} */ right) => {
  const left = /** @type {any} */ (kept[pair]);
  if (isStrict || (fields.has(left) && fields.has(right))) comparedAsObjects(left, right);
  return compare(pair, isStrict, right);
};

/** For the argument of `indexOf` and `includes`, which compare as `===` does. */
hooks.searchStrictly = (/** @type {number} */ pair, /** @type {any} */ sought) => {
  const list = kept[pair];
  const items = Array.isArray(list) && fields.has(sought) ? list.slice(0, MAX_ITEMS) : [];
  for (const item of items) comparedAsObjects(item, sought);
  return hooks.search(pair, sought);
};
