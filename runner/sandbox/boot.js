/**
 * Runs one script in a fresh context, and returns JSON text that says how it ended.
 *
 * This file is compiled for every evaluation, so whatever is rare lives in a module or in Python.
 *
 * @param {string} setUpJson
 * @param {string} unitJson
 * @param {string} envelope Empty where the parser's output is missing.
 * @returns {string}
 */
(function (setUpJson, unitJson, envelope) {
  'use strict';
  // Captured now, since the script may replace any of them.
  const { parse, stringify } = JSON;
  const { defineProperty } = Object;
  const { Error, InternalError, eval: evaluate, door } = globalThis;
  const root = globalThis;
  const repeat = Function.prototype.call.bind(''.repeat);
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
      evaluate(call('module', { name }))(require, modules[name]);
    }
    return modules[name].exports;
  }

  function run(unit, padding) {
    for (let i = 0; i < unit.modules.length; i++) require(unit.modules[i]);
    return evaluate(repeat('\n', padding) + unit.code);
  }

  function lazy(target, name, load) {
    const set = (value) => defineProperty(target, name, { value, writable: true, configurable: true })[name];
    defineProperty(target, name, { get: () => set(load()), set, configurable: true });
  }

  const hooks = {
    __proto__: null,
    isResult: (v) => typeof v === 'object' && v !== null && ('response' in v || 'indicatorResponse' in v || 'score' in v),
    ending: (value) => hooks.isResult(value) && (hooks.last = value),
    thrown: (value) => ((thrownAt = here()), (thrown = value)),
    caught(error) {
      if (error === null ? thrown !== null : error instanceof InternalError) starved = true;
      else if (error instanceof Error) require('./ending').asOnPlatform(error);
    },
  };
  const host = { call, here, lazy, run, hooks, stringify, scope: setUp.scope, now: setUp.now, seed: setUp.seed };
  modules['./host'] = { exports: host };

  Error.stackTraceLimit = 40;
  // `door` is the one way out of the sandbox. The others are QuickJS's own: the platform has none of them.
  for (const name of ['door', 'atob', 'btoa', 'performance', 'queueMicrotask', 'DOMException']) delete root[name];
  defineProperty(root, '__metricrig', { value: hooks });
  lazy(root, 'gs', () => require('./gs'));
  lazy(root, 'console', () => require('./console'));
  lazy(Math, 'random', () => require('./random'));

  try {
    const key = 'AgenticExecutionParserTool.output';
    const context = (root.context = {});
    const text = setUp.form[0] === 'w' ? '{"output":' + envelope + '}' : envelope;
    if (envelope) context[key] = setUp.form.endsWith('object') ? parse(text) : text;
    defineProperty(context, 'getValue', { value: (name) => root.context[name], writable: true });
    defineProperty(context, 'getAllValues', { value: () => ({ ...root.context }), writable: true });
    root.currentInputs = setUp.inputs;
    root.output = {};
    for (const probe of setUp.probes) require('./' + probe);

    run(parse(unitJson), setUp.padding);
    const value = hooks.returned === undefined ? hooks.last : hooks.returned;
    const isTemplate = hooks.isResult(value) && typeof value.response === 'string' && !starved;
    if (isTemplate && value.response.includes('indicatorResponse') && value.response.length < 1e6) {
      return stringify({ __proto__: null, kind: 'object', text: '{"response":' + stringify(value.response) + '}' });
    }
    return starved ? '{"starved":true}' : require('./ending').returned(value);
  } catch (error) {
    if (starved || (error === null ? thrown !== null : error instanceof InternalError)) return '{"starved":true}';
    return require('./ending').threw(error, error === thrown ? thrownAt : '');
  } finally {
    if (hooks.report) hooks.report();
  }
});
