// What a press on a button or a link does. Every control follows one rule:
//
//   A press means what its control said when the press began. It acts on the puzzle in the fields,
//   and waits for that puzzle if it must. If the puzzle is refused, the press only shows the error.
//
// A click lasts long enough for a new puzzle to arrive and for the page to be drawn again. So the
// meaning is read when the pointer goes down. `whenReady` does the rest.

import { isInside } from "./dom.js";
import * as explore from "./explore.js";
import * as play from "./play.js";
import { choose, shuffle, whenReady } from "./puzzle.js";
import { readyOffer, takeAway } from "./range.js";
import { show } from "./state.js";

/** @import {Action, State} from "./state.js" */
/** @typedef {HTMLButtonElement | HTMLAnchorElement} Control */

/** @type {Record<string, Action>} */
const PLAIN_BUTTONS = {
  restart: explore.leapTo(() => 0n),
  back: explore.moveTo((after) => after - 1n),
  forward: explore.moveTo((after) => after + 1n),
  undo: play.undo,
  hint: play.askForHint,
  skip: play.skipToEnd,
  again: play.startAgain,
};

/** @param {() => State} now @param {(action: Action) => void} act */
export function listenForPresses(now, act) {
  /** @type {{control: Control, box: DOMRect, action: Action | null} | null} */
  let begun = null;

  /** @param {PointerEvent} event */
  function begin(event) {
    const control = controlOf(event);
    begun = null;
    if (control) {
      begun = { control, box: control.getBoundingClientRect(), action: meaningOf(control, now()) };
    }
    // A touch on the slider or a button may leave the focus in a field, which then reports no change.
    if (now().isEdited && event.target !== document.activeElement) act(choose);
  }

  /** @param {MouseEvent} event */
  function end(event) {
    const control = controlOf(event);
    const isModified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (isModified && control instanceof HTMLAnchorElement) return;
    let action = control && meaningOf(control, now());
    // A key's click has no `detail`. A pointer's counts even if its control has moved away.
    if (begun && event.detail && (control === begun.control || isInside(event, begun.box))) {
      action = begun.action;
    }
    begun = null;
    if (!action) return;
    event.preventDefault();
    act(action);
  }

  addEventListener("pointerdown", begin, { capture: true });
  addEventListener("click", end);
}

/** @param {Event} event @returns {Control | null} */
function controlOf({ target }) {
  return /** @type {Element} */ (target).closest("button, a");
}

/** Returns null if the press is left to the browser, or to pegs.js.
 * @param {Control} control @param {State} state @returns {Action | null} */
function meaningOf(control, state) {
  if (control.dataset.view) return show(control.dataset.view);
  if (control.id === "shuffle") return shuffle;
  if (control.id === "go") return explore.jumpTo(state.fields.after.trim());
  const action = actionOnPuzzle(control, state);
  return action && whenReady(action);
}

/** @param {Control} control @param {State} state @returns {Action | null} */
function actionOnPuzzle({ id, dataset }, state) {
  if (id === "run") return state.doing === "run" ? explore.pause : explore.run;
  if (id === "finish") return state.doing === "finish" ? play.stop : play.finish;
  if (id === "download") return readyOffer(state) && !state.isEdited ? null : takeAway(id);
  if (dataset.line) return takeAway(dataset.line);
  // The puzzle in the fields may be too small to have the move or the bit that was pressed.
  if (dataset.move) {
    const move = BigInt(dataset.move);
    return explore.leapTo((after, total) => (move <= total ? move : after));
  }
  if (dataset.worth) {
    const worth = BigInt(dataset.worth);
    return explore.leapTo((after, total) => (worth <= total ? after ^ worth : after));
  }
  return PLAIN_BUTTONS[id] ?? null;
}
