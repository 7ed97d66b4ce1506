// Playing by a peg's key, a tap or a drag.

import { byId } from "./dom.js";
import { pickUp, press, putDown } from "./play.js";
import { whenReady } from "./puzzle.js";
import { diskAt, pegAt } from "./tower.js";
import { pegNumber } from "./words.js";

/** @import {Action, State} from "./state.js" */

const SLIP_PIXELS = 20; // A tap may wander this far.

/** @param {() => State} now @param {(action: Action) => void} act */
export function listenForPegKeys(now, act) {
  addEventListener("keydown", (event) => {
    const { key, target, ctrlKey, metaKey, altKey, repeat } = event;
    if (now().view !== "play" || ctrlKey || metaKey || altKey || repeat) return;
    const isLetter = /^[a-o]$/i.test(key);
    const field = target instanceof HTMLInputElement ? target : null;
    // A number field has no use for a letter, so there a letter names a peg.
    const isForField = field && !(field.type === "number" && isLetter);
    if (isForField) {
      if (key === "Enter") field.blur(); // The next keys will name pegs.
    } else if (key === "Escape") {
      act(whenReady(putDown(0)));
    } else if (isLetter || /^[1-9]$/.test(key)) {
      event.preventDefault(); // Otherwise a focused <select> would jump to this letter.
      field?.blur();
      const peg = isLetter ? pegNumber(key) : Number(key);
      act(whenReady(press(peg)));
    }
  });
}

/** @param {() => State} now @param {(action: Action) => void} act */
export function listenToTower(now, act) {
  const tower = byId("tower");
  /** @type {{peg: number, disk: number, x: number, y: number, isDrag: boolean} | null} */
  let grip = null;
  let wasPointed = false;

  tower.onpointerdown = (event) => {
    const peg = pegAt(event);
    if (now().view !== "play" || event.button || !event.isPrimary || !peg) return;
    grip = { peg, disk: diskAt(event), x: event.x, y: event.y, isDrag: false };
    tower.setPointerCapture(event.pointerId);
  };

  tower.onpointermove = ({ x, y, isPrimary }) => {
    if (!grip || !isPrimary) return;
    if (grip.isDrag) {
      act((state) => ({ ...state, pointer: { x, y } }));
    } else if (Math.hypot(x - grip.x, y - grip.y) > SLIP_PIXELS) {
      grip.isDrag = true;
      act(whenReady(pickUp(grip.peg, { x, y }, grip.disk)));
    }
  };

  // A finger that starts on or near a disk drags it. From anywhere else, it may scroll the page.
  const holdPageStill = (/** @type {TouchEvent} */ event) => {
    if (grip && event.cancelable && diskAt(grip, SLIP_PIXELS)) event.preventDefault();
  };
  tower.addEventListener("touchmove", holdPageStill, { passive: false });

  const letGo = (/** @type {PointerEvent} */ event) => {
    if (!grip || !event.isPrimary) return;
    const peg = event.type === "pointerup" ? pegAt(event) : 0;
    if (grip.isDrag) act(whenReady(putDown(peg)));
    else if (peg) act(whenReady(press(grip.peg)));
    grip = null;
    wasPointed = true;
  };
  tower.onpointerup = letGo;
  tower.onpointercancel = letGo;

  // This serves a keyboard or a screen reader. A pointer's click was handled above.
  tower.onclick = ({ target, detail }) => {
    const peg = /** @type {Element} */ (target).closest("button")?.value;
    const isHandled = detail && wasPointed;
    if (peg && !isHandled) act(whenReady(press(Number(peg))));
    wasPointed = false;
  };
}
