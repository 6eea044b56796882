// A control names the role that it needs, and the page what its key may do. The style sheet hides the rest, so a change
// of key rebuilds nothing, and whatever was typed stays.

/** @typedef {'analyst' | 'moderate' | 'admin'} Role */

/**
 * @template {HTMLElement} Control
 * @param {Role} role
 * @param {Control} control
 */
export function only(role, control) {
  control.dataset.needs = role;
  return control;
}

/** @param {string[]} roles all that the key has in this app */
export function showControlsFor(roles) {
  document.body.dataset.may = roles.join(' ');
}
