/** What a scoped application may not call. The facts are in `scopes.json`, which the linter reads too. */
'use strict';

const { isInFilter, warn } = require('runtime/bridge');
const { scopeHere } = require('runtime/scope');
/** @type {Record<'refused' | 'undocumented', Record<string, string[] | undefined>>} */
const rules = require('runtime/scopes.json');

/**
 * @param {string} name
 * @param {string} scope
 */
function refuse(name, scope) {
  const advice = name === 'log' || name === 'print' ? '. Use gs.debug() or gs.info() instead' : '';
  throw new Error(`Function ${name} is not allowed in scope ${scope}${advice}`);
}

/**
 * Makes each global-only method among these throw, or warn, when scoped code calls it.
 * @param {string} owner
 * @param {any} methods
 */
module.exports = function restrict(owner, methods) {
  const refused = rules.refused[owner] ?? [];
  for (const name of [...refused, ...(rules.undocumented[owner] ?? [])]) {
    if (!Object.hasOwn(methods, name)) continue;
    const method = methods[name];
    methods[name] = function (/** @type {unknown[]} */ ...values) {
      const scope = scopeHere();
      if (scope !== 'global') {
        if (refused.includes(name)) refuse(name, scope);
        // The condition builder writes calls such as gs.beginningOfToday() into the filters of every scope.
        if (!isInFilter()) {
          warn('scope-unsupported', `${owner}.${name} isn't in the scoped API, so scope ${scope} may refuse it.`);
        }
      }
      return method.apply(this, values);
    };
  }
};
