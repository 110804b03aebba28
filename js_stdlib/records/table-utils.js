/** `global.TableUtils`: a table's parents and extensions. */
'use strict';

const { ask, unemulated } = require('runtime/bridge');
const { javaList } = require('runtime/java-list');

/** @type {(table: string) => string[]} The table, its parent, and so on up. */
const lineage = (table) => ask('tables.hierarchy.lineage', { table });

/** @type {(table: string) => string[]} */
const extensions = (table) => ask('tables.hierarchy.extensions', { table });

/** @type {(table: string) => string[]} `cmdb` is left out where the reference leaves it out. */
const lineageBelowCmdb = (table) => lineage(table).filter((name) => name !== 'cmdb' || name === table);

const TableUtils = require('runtime/class').create();

/** @type {Record<string, string | ((this: any, ...values: any[]) => unknown)>} */
const methods = {
  type: 'TableUtils',
  initialize(table) {
    this.tableName = String(table ?? '');
  },
  tableExists() {
    return ask('tables.hierarchy.exists', { table: this.tableName });
  },
  getTables() {
    return javaList(lineage(this.tableName));
  },
  getAbsoluteBase() {
    return lineageBelowCmdb(this.tableName).pop();
  },
  getTableExtensions() {
    return javaList(extensions(this.tableName));
  },
  getAllExtensions() {
    return javaList([this.tableName, ...extensions(this.tableName)]);
  },
  getHierarchy() {
    return javaList([...lineageBelowCmdb(this.tableName), ...extensions(this.tableName)]);
  },
  hasExtensions() {
    return ask('tables.hierarchy.has_extensions', { table: this.tableName });
  },
  isBaseClass() {
    return lineage(this.tableName).length === 1 && this.hasExtensions();
  },
  isSoloClass() {
    return lineage(this.tableName).length === 1 && !this.hasExtensions();
  },
};
for (const name of ['drop', 'dropAndClean', 'dropTableAndExtensions']) {
  methods[name] = () => unemulated(`TableUtils.${name}`);
}
TableUtils.prototype = methods;

module.exports = TableUtils;
