/**
 * Runs one script in a fresh context, and returns JSON text that says how it ended.
 *
 * This file is compiled for every evaluation, so whatever is rare lives in a module or in Python. The engine reads
 * anything in parentheses, and any destructuring, twice: hence the plain style.
 *
 * @param {string} setUpJson
 * @param {string} unitJson
 * @param {string} inputs
 * @param {string} envelope Empty where the parser's output is missing.
 * @returns {string}
 */
0, function (setUpJson, unitJson, inputs, envelope) {
  'use strict';
  // Captured now, since the script may replace any of them.
  const root = globalThis;
  const parse = JSON.parse, stringify = JSON.stringify, defineProperty = Object.defineProperty;
  const Error = root.Error, InternalError = root.InternalError, evaluate = root.eval, door = root.door;
  const setUp = parse(setUpJson);
  const modules = { __proto__: null };
  const here = () => new Error().stack;
  let thrown, thrownAt, starved;

  function call(operation, data) {
    const reply = parse(door(operation, stringify({ __proto__: null, ...data })));
    if (reply.stop) throw new Error(reply.stop);
    return reply.value;
  }

  function require(name) {
    if (!(name in modules)) {
      modules[name] = { exports: {} };
      evaluate(door('module', name))(require, modules[name]);
    }
    return modules[name].exports;
  }

  function run(unit) {
    for (let i = 0; i < unit.modules.length; i++) require(unit.modules[i]);
    return evaluate(unit.code);
  }

  function lazy(target, name, load) {
    const set = (value) => defineProperty(target, name, { value, writable: true, configurable: true })[name];
    defineProperty(target, name, { get: () => set(load ? load() : require('./' + name)), set, configurable: true });
  }

  function isStarved(error) {
    if (error === null ? thrown !== null : error instanceof InternalError) starved = '{"starved":true}';
    return starved;
  }

  const hooks = { __proto__: null };
  hooks.thrown = (value) => ((thrownAt = here()), (thrown = value));
  hooks.caught = (error) => isStarved(error) || require('./ending').asOnPlatform(error);
  modules['./host'] = { exports: Object.assign(setUp.host, { call, here, lazy, run, hooks, stringify }) };

  Error.stackTraceLimit = 40;
  // `door` is the one way out of the sandbox. The others are QuickJS's own: the platform has none of them.
  delete root.door, delete root.atob, delete root.btoa;
  delete root.performance, delete root.queueMicrotask, delete root.DOMException;
  defineProperty(root, '__metricrig', { value: hooks });
  lazy(root, 'gs');
  lazy(root, 'console');
  lazy(Math, 'random');

  try {
    root.context = {};
    if (envelope) root.context['AgenticExecutionParserTool.output'] = setUp.asText ? envelope : parse(envelope);
    root.currentInputs = parse(inputs);
    root.output = {};
    setUp.probes.forEach(require);

    run(parse(unitJson));
    const value = hooks.returned === undefined ? hooks.last : hooks.returned;
    const response = value?.response;
    if (typeof response === 'string' && response.includes('indicatorResponse') && response.length < 1e6 && !starved) {
      return stringify({ __proto__: null, response }); // The binding can't return a long text that `+` joined.
    }
    return starved || require('./ending').returned(value);
  } catch (error) {
    return isStarved(error) || require('./ending').threw(error, error === thrown ? thrownAt : '');
  }
};
