'use strict';

const js = require('@eslint/js');

module.exports = [
  // Metric scripts are checked by `metricrig lint`, which knows the platform's rules.
  { ignores: ['example_metrics/', 'runner/scaffold/', '**/probe.js', 'tests/', 'build/', 'dist/', '.venv/', '.firefox/'] },
  js.configs.recommended,
  {
    languageOptions: { sourceType: 'commonjs' },
    rules: { 'eqeqeq': 'error', 'no-var': 'error', 'prefer-const': 'error' },
  },
  { files: ['js_stdlib/**'], rules: { 'max-len': ['error', { code: 120 }] } },
  {
    // The report's scripts share one scope, so it is tsc that checks their names.
    files: ['runner/reports/**'],
    languageOptions: { sourceType: 'script' },
    rules: { 'no-undef': 'off', 'no-unused-vars': ['error', { vars: 'local' }], 'no-control-regex': 'off' },
  },
  { files: ['runner/reports/html/*/**'], languageOptions: { sourceType: 'module' } },
];
