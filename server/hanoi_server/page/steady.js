// Keeps controls still while the text around them changes, and brings what matters into sight.

import { byId } from "./dom.js";

const CONTROLS = ":is(button, input, select, a)";

/** Runs `draw`. If that moved the control which is in use, scrolls the control back to where it was.
 * @param {() => void} draw */
export function keepControlStill(draw) {
  const control = controlInUse();
  const before = control?.getBoundingClientRect().top ?? 0;
  draw();
  if (!control?.getClientRects().length) return;
  for (const scroller of [control.closest(".bench"), window]) {
    const shift = control.getBoundingClientRect().top - before;
    if (Math.abs(shift) >= 1) scroller?.scrollBy(0, shift);
  }
}

function controlInUse() {
  // A touch screen leaves :hover on whatever was last tapped, so only a mouse's is trusted.
  const hasMouse = matchMedia("(hover: hover)").matches;
  const uses = hasMouse ? [":active", ":hover", ":focus"] : [":active", ":focus"];
  return uses.map((use) => document.querySelector(CONTROLS + use)).find(isOnScreen);
}

/** @param {Element | null} element */
function isOnScreen(element) {
  const box = element?.getBoundingClientRect();
  return box && box.bottom > 0 && box.top < innerHeight;
}

/** Gives each element the height of the tallest thing that `draws` put in it.
 * @param {Iterable<HTMLElement>} elements @param {(() => void)[]} draws */
export function reserveHeight(elements, draws) {
  for (const element of elements) element.style.minHeight = "";
  for (const draw of draws) {
    draw();
    for (const element of elements) {
      element.style.minHeight = `${element.getBoundingClientRect().height}px`;
    }
  }
}

/** Scrolls to a control that the keyboard is in. A browser may leave it half hidden, or the error
 * below it out of sight. A control under a pointer must not move. @param {Event} event */
export function revealControl({ target }) {
  const control = /** @type {Element} */ (target);
  if (control.matches(":focus-visible:not(:hover)")) control.scrollIntoView({ block: "nearest" });
}

/** Scrolls to an error, and to its field if it has one. @param {string} id */
export function revealError(id) {
  document.getElementById(id)?.scrollIntoView({ block: "nearest" });
  byId(`${id}-error`).scrollIntoView({ block: "nearest" });
}

/** In a low window, the way to the explanations leads through the form, which scrolls the tower off. */
export function revealTower() {
  document.querySelector(".bench")?.scrollTo(0, 0);
}
