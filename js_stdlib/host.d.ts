/** What the sandbox gives every module, as `require('./host')`. The script itself can't reach it. */

/**
 * Asks the host. Data crosses as JSON. The sandbox answers these operations, and passes any other to the instance:
 *
 * - `log {level, message}`: keeps a log line; answers whether there is room for more.
 * - `warn {code, message, stack}`: adds a warning at the user's innermost line in `stack`.
 * - `fail {kind, message, stack}`: fails the evaluation, whatever the script catches, and throws.
 * - `include {name}`: answers a unit for `run`.
 * - `caller {stack}`: answers the file of the user's innermost frame, or null if it has none.
 */
export function call(operation: string, data: object): any;

/** The current stack trace. */
export function here(): string;

/** Defines a property whose value is loaded when it is first read. Assigning to it replaces it. */
export function lazy(target: object, name: string, load: () => unknown): void;

/** Runs a script include as global code, and returns the class or function of its name. */
export function run(unit: unknown): any;

/** What rewritten scripts call, as `__metricrig`. */
export const hooks: Record<string, any>;

/** `JSON.stringify`, as it was before the script ran. */
export function stringify(value: unknown, replacer?: (key: string, value: any) => unknown): string;

/** `global`, or the name of a scoped application. */
export const scope: string;

/** The instant at which the clock stands, in milliseconds since 1970. */
export const now: number;

/** The seed of `Math.random`. */
export const seed: number;
