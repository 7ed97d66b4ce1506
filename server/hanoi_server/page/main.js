// Turns what the user does into actions on the one state. Start at state.js.

import { readAddress, writeAddress } from "./address.js";
import { byId } from "./dom.js";
import { afterNotch, draw } from "./draw.js";
import { errandsOf, pursue } from "./errands.js";
import * as actions from "./state.js";
import { copyLine } from "./takeaway.js";
import { pegAt } from "./tower.js";
import { moveAmongBits } from "./understand.js";
import { pegNumber } from "./words.js";

/** @import {Action} from "./state.js" */

const SLIP_PIXELS = 20; // a tap may wander this far
let state = actions.opened(readAddress());

/** The only way in which the page changes. @param {Action} action */
function act(action) {
  state = action(state);
  const errands = [...errandsOf(state)];
  // An outage is news only for as long as its errand is.
  const isOver = !errands.some(({ name }) => name === state.outage?.errand);
  if (isOver) state = { ...state, outage: null };
  draw(state);
  writeAddress(state);
  pursue(errands, act);
}

/** @param {Action} action */
function actWhenReady(action) {
  act(actions.whenReady(action));
}

/** @param {Event} event */
function buttonOf({ target }) {
  return /** @type {Element} */ (target).closest("button");
}

// The address and the fields

addEventListener("popstate", () => act(({ fields }) => actions.opened(readAddress(), fields)));
for (const link of byId("views").querySelectorAll("a")) {
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    act(actions.show(link.dataset.view ?? ""));
  };
}
addEventListener("submit", (event) => event.preventDefault());
addEventListener("input", noteField);
addEventListener("change", noteField, { capture: true }); // before the form acts on it
byId("settings").onchange = () => act(actions.choose);

/** @param {Event} event */
function noteField({ target }) {
  const { id, value } = /** @type {HTMLInputElement} */ (target);
  if (id !== "slider" && value !== state.fields[id]) act(actions.type(id, value));
}

// The buttons

for (const [id, action] of Object.entries({
  restart: actions.leapTo(() => 0n),
  back: actions.moveTo((after) => after - 1n),
  forward: actions.moveTo((after) => after + 1n),
  run: actions.toggleRun,
  undo: actions.undo,
  hint: actions.askForHint,
  finish: actions.toggleFinish,
  again: actions.startAgain,
})) {
  byId(id).onclick = () => actWhenReady(action);
}
byId("shuffle").onclick = () => act(actions.shuffle);
byId("jump").onsubmit = () => act(actions.jumpTo(state.fields.after.trim()));
byId("nearby").onclick = (event) => {
  const number = buttonOf(event)?.value;
  if (number) actWhenReady(actions.leapTo(() => BigInt(number)));
};
byId("bits").onclick = (event) => {
  const worth = buttonOf(event)?.value;
  if (worth) actWhenReady(actions.leapTo((after) => after ^ BigInt(worth)));
};
byId("bits").onkeydown = moveAmongBits;
byId("lines").onclick = (event) => copyLine(buttonOf(event));
addEventListener("focus", () => act(actions.renewOffer));
byId("take").onpointerenter = () => act(actions.renewOffer);

// The slider, and keys that repeat

/** @param {boolean} isHeldDown */
function holdDown(isHeldDown) {
  if (isHeldDown !== state.isHeldDown) act((state) => ({ ...state, isHeldDown }));
}

const slider = byId("slider", HTMLInputElement);
slider.oninput = () => {
  const notch = BigInt(slider.value);
  actWhenReady(actions.moveTo((_, total) => afterNotch(notch, total)));
};
slider.onpointerdown = () =>
  act((state) => ({ ...state, isHeldDown: true, visit: state.visit + 1 }));
addEventListener("keydown", ({ repeat }) => holdDown(repeat));
for (const type of ["keyup", "pointerup", "pointercancel"]) {
  addEventListener(type, () => holdDown(false));
}

// The hand: a peg's key, a tap or a drag

addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, altKey, repeat } = event;
  if (state.view !== "play" || ctrlKey || metaKey || altKey || repeat) return;
  const isLetter = /^[a-o]$/i.test(key);
  if (target instanceof HTMLInputElement && !(target.type === "number" && isLetter)) {
    if (key === "Enter") target.blur(); // so that the next keys name pegs
  } else if (key === "Escape") {
    actWhenReady(actions.putDown(0));
  } else if (isLetter || /^[1-9]$/.test(key)) {
    event.preventDefault(); // or a list with the focus would choose by this letter
    if (target instanceof HTMLInputElement) target.blur(); // which makes its number count
    actWhenReady(actions.press(isLetter ? pegNumber(key) : Number(key)));
  }
});

const tower = byId("tower");
/** @type {{peg: number, x: number, y: number, isDrag: boolean} | null} */
let grip = null;
let wasPointed = false;

tower.onpointerdown = (event) => {
  const peg = pegAt(event);
  if (state.view !== "play" || event.button || !event.isPrimary || !peg) return;
  grip = { peg, x: event.x, y: event.y, isDrag: false };
  tower.setPointerCapture(event.pointerId);
};
tower.onpointermove = (event) => {
  const { x, y, isPrimary } = event;
  if (!grip || !isPrimary) return;
  if (grip.isDrag) return act((state) => ({ ...state, pointer: { x, y } }));
  grip.isDrag = Math.hypot(x - grip.x, y - grip.y) > SLIP_PIXELS;
  if (grip.isDrag) actWhenReady(actions.pickUp(grip.peg, { x, y }));
};
tower.onpointerup = tower.onpointercancel = (event) => {
  if (!grip || !event.isPrimary) return;
  const peg = event.type === "pointerup" ? pegAt(event) : 0;
  actWhenReady(grip.isDrag || !peg ? actions.putDown(peg) : actions.press(grip.peg));
  [grip, wasPointed] = [null, true];
};
// From a keyboard or a screen reader. A pointer's click has been dealt with already.
tower.onclick = (event) => {
  const peg = buttonOf(event)?.value;
  if (peg && !(event.detail && wasPointed)) actWhenReady(actions.press(Number(peg)));
  wasPointed = false;
};

act((state) => state);
