/** What `gs.getUser()` and `gs.getSession()` give: the `user` of the settings. */
'use strict';

const { ask, unemulated, warn } = require('runtime/bridge');
const { listLike } = require('runtime/java-list');
const { complete } = require('runtime/members');

/** As `User` in `runner/settings/fixtures.py`. */
const settings = ask('system.user');
/** @type {Map<string, string>} */
const clientData = new Map();

/** @type {Record<string, (...values: any[]) => any>} */
const user = {
  getID: () => settings.sys_id,
  getName: () => settings.user_name,
  getFirstName: () => settings.first_name,
  getLastName: () => settings.last_name,
  getDisplayName: () => `${settings.first_name} ${settings.last_name}`.trim(),
  getFullName: () => user.getDisplayName(),
  getEmail: () => settings.email,
  getCompanyID: () => settings.company,
  getRoles: () => listLike(settings.roles),
  getUserRoles: () => listLike(settings.roles),
  getPreference: (name) => (Object.hasOwn(settings.preferences, name) ? settings.preferences[name] : null),
  getUserByID: () => unemulated('GlideUser.getUserByID'),
  /** Any one of a list with commas is enough, and an administrator has every role. */
  hasRole: (roles) => ['admin', ...String(roles).split(',')].some((role) => settings.roles.includes(role.trim())),

  isMemberOf(group) {
    if (settings.is_default)
      warn('missing-user', "The settings have no 'user', so isMemberOf gave false. Give its 'groups'.");
    return settings.groups.includes(String(group));
  },
};

/** @type {Record<string, (...values: any[]) => any>} */
const session = {
  getTimeZoneName: () => settings.time_zone,
  isInteractive: () => settings.interactive,
  isLoggedIn: () => true,
  isImpersonating: () => false,
  getLanguage: () => 'en',
  getUser: () => user,
  getClientData: (name) => clientData.get(String(name)) ?? null,
  putClientData: (name, value) => void clientData.set(String(name), String(value)),
};

module.exports = { user: complete('GlideUser', user), session: complete('GlideSession', session) };
