/** `GlideElementDescriptor`: what the dictionary says of a field, as far as the fixture tells. */
'use strict';

const { warn } = require('runtime/bridge');
const { complete } = require('runtime/members');

/** @type {Record<string, string | undefined>} */
const INTERNAL_TYPES = {
  date: 'glide_date',
  date_time: 'glide_date_time',
  duration: 'glide_duration',
  list: 'glide_list',
  journal: 'journal_input',
  unknown: 'string',
};

class GlideElementDescriptor {
  #element;
  #field;

  /**
   * @param {import('records/glide-element')} element
   * @param {import('records/cursor').Field} field
   */
  constructor(element, field) {
    this.#element = element;
    this.#field = field;
  }

  getName() {
    return this.#field.name;
  }

  getTableName() {
    return this.#field.table;
  }

  getLabel() {
    return this.#element.getLabel();
  }

  getInternalType() {
    const { kind, isDeclared, table, name } = this.#field;
    if (!isDeclared)
      warn('inferred-type', `The type of ${table}.${name} was inferred from the fixture. Give its 'type'.`);
    return name === 'sys_id' ? 'GUID' : (INTERNAL_TYPES[kind] ?? kind);
  }

  getReference() {
    return ['reference', 'glide_list'].includes(this.getInternalType()) ? this.#element.getReferenceTable() : null;
  }

  toString() {
    return this.getName();
  }
}
complete('GlideElementDescriptor', GlideElementDescriptor.prototype);

module.exports = GlideElementDescriptor;
