// Keeps controls still while the text around them changes, so that a click never misses.

const CONTROLS = ":is(button, input, select, a)";

/** Runs `draw`. If that moved the control which is in use, scrolls the control back to where it was.
 * @param {() => void} draw */
export function keepControlStill(draw) {
  // A touch screen leaves :hover on whatever was last tapped, so only a mouse's is trusted.
  const uses = [":active", ...(matchMedia("(hover: hover)").matches ? [":hover"] : []), ":focus"];
  const control = uses.map((use) => document.querySelector(CONTROLS + use)).find(isOnScreen);
  const before = control?.getBoundingClientRect().top ?? 0;
  draw();
  for (const scroller of [control?.closest(".bench"), window]) {
    const shift = control?.getClientRects().length && control.getBoundingClientRect().top - before;
    if (shift && Math.abs(shift) >= 1) scroller?.scrollBy(0, shift);
  }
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
