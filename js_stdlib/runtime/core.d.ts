/** What the sandbox gives modules, as `require('runtime/core')`. The script itself can't reach it. See also `host.js`. */

/** The one way out of the sandbox. With a log level and JSON text, it answers whether there is room for more. */
export function hostCall(operation: 'info' | 'warn' | 'error' | 'debug', text: string): boolean;
export function hostCall(operation: string, json: string): string;

/** What rewritten scripts call, as `__metricrig`. */
export const hooks: Record<string, any>;

// These are as they were before the script ran.
export function parse(text: string): any;
export function stringify(value: unknown, replacer?: (key: string, value: any) => unknown): string;
export function evaluate(code: string): any;
export const defineProperty: ObjectConstructor['defineProperty'];
export const EngineError: ErrorConstructor;
export const InternalError: ErrorConstructor;

/** `global`, or the name of a scoped application. */
export const scope: string;

/** The instant at which the clock stands, in milliseconds since 1970. */
export const now: number;

/** The seed of `Math.random`. */
export const seed: number;
