// Finding, making and rewriting elements. Text is never parsed as HTML.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [_kind] only tells the type checker
 * @returns {T}
 */
export function byId(id, _kind) {
  return /** @type {T} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} [properties]
 * @param {...(Node | string)} children
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Sets text only if it differs. Otherwise a screen reader would repeat it, and a selection be lost.
 * @param {string | Element} target an element, or its id @param {string} text */
export function say(target, text) {
  const element = typeof target === "string" ? byId(target) : target;
  if (element.textContent !== text) element.textContent = text;
}

/** Gives `parent` this many children. It reuses those it has, so a press or the focus is not lost.
 * @template {Element} T
 * @param {Element} parent @param {number} count @param {() => T} create */
export function childrenOf(parent, count, create) {
  while (parent.children.length > count) parent.lastElementChild?.remove();
  while (parent.children.length < count) parent.append(create());
  return /** @type {T[]} */ ([...parent.children]);
}

/** Marks a control as usable or not. Unlike `disabled`, this does not drop the keyboard's focus.
 * @param {string} id @param {unknown} isUsable */
export function enable(id, isUsable) {
  byId(id).ariaDisabled = String(!isUsable);
}

/** @param {{x: number, y: number}} point @param {DOMRect} box
 * @param {number} [beside] how many pixels to the left and right of the box still count
 * @param {number} [beyond] how many above and below it */
export function isInside({ x, y }, { left, right, top, bottom }, beside = 0, beyond = 0) {
  return left - beside <= x && x <= right + beside && top - beyond <= y && y <= bottom + beyond;
}
