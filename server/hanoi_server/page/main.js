// Turns what the user does into actions on the one state. Start at state.js.

import { readPlace, writeAddress } from "./address.js";
import { byId } from "./dom.js";
import { afterNotch, draw } from "./draw.js";
import { effectsOf, runEffects } from "./effects.js";
import * as play from "./play.js";
import * as actions from "./state.js";
import { keepControlStill } from "./steady.js";
import { copyLine } from "./takeaway.js";
import { diskAt, pegAt } from "./tower.js";
import { moveAmongBits } from "./understand.js";
import { pegNumber } from "./words.js";

/** @import {Action} from "./state.js" */

const SLIP_PIXELS = 20; // a tap may wander this far
const speed = history.state?.speed;
let state = actions.opened(readPlace(location, history.state), speed && { speed });

/** The only way in which the page changes. @param {Action} action */
function act(action) {
  state = action(state);
  // Hide the "server lost" banner once the effect that failed is no longer needed.
  const isOver = ![...effectsOf(state)].some(({ name }) => name === state.outage?.effect);
  if (isOver) state = { ...state, outage: null };
  keepControlStill(() => draw(state));
  writeAddress(state);
  runEffects([...effectsOf(state)], act);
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

addEventListener("popstate", () => act(actions.returnTo(readPlace(location, history.state))));
addEventListener("resize", () => act((state) => state));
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
// A touch on the slider or a button may leave the focus in a field, which then reports no change.
addEventListener("pointerdown", ({ target }) => {
  if (state.isEdited && target !== document.activeElement) act(actions.choose);
});

// By itself, a browser may leave a field half hidden, or the error below it out of sight.
addEventListener("focusin", (event) => event.relatedTarget && reveal(event));
addEventListener("change", reveal);

/** Only for the keyboard: a control must not move under a pointer. @param {Event} event */
function reveal({ target }) {
  const control = /** @type {Element} */ (target);
  if (control.matches(":focus-visible:not(:hover)")) control.scrollIntoView({ block: "nearest" });
}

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
  undo: play.undo,
  hint: play.askForHint,
  finish: play.toggleFinish,
  skip: play.skipToEnd,
  again: play.startAgain,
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
const download = byId("download", HTMLAnchorElement);
download.onclick = () => {
  if (!download.href) act(actions.wantDownload);
};
download.onkeydown = ({ key }) => {
  if (key === "Enter" && !download.href) download.click(); // the browser clicks only a real link
};
addEventListener("focus", () => act(actions.recheckServer));
byId("take").onpointerenter = () => act(actions.recheckServer);

// The slider, and keys that repeat

/** @param {boolean} isHeldDown */
function holdDown(isHeldDown) {
  if (isHeldDown !== state.isHeldDown) act((state) => ({ ...state, isHeldDown }));
}

const slider = byId("slider", HTMLInputElement);
slider.oninput = () => {
  const [notch, notches] = [slider.value, slider.max].map(BigInt);
  actWhenReady(actions.moveTo((_, total) => afterNotch(notch, notches, total)));
};
slider.onpointerdown = () =>
  act((state) => ({ ...state, isHeldDown: true, visit: state.visit + 1 }));
addEventListener("keydown", ({ repeat }) => holdDown(repeat));
for (const type of ["keyup", "pointerup", "pointercancel"]) {
  addEventListener(type, () => holdDown(false));
}

// Playing, by a peg's key, a tap or a drag

addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, altKey, repeat } = event;
  if (state.view !== "play" || ctrlKey || metaKey || altKey || repeat) return;
  const isLetter = /^[a-o]$/i.test(key);
  if (target instanceof HTMLInputElement && !(target.type === "number" && isLetter)) {
    if (key === "Enter") target.blur(); // so that the next keys name pegs
  } else if (key === "Escape") {
    actWhenReady(play.putDown(0));
  } else if (isLetter || /^[1-9]$/.test(key)) {
    event.preventDefault(); // or a focused <select> would jump to this letter
    if (target instanceof HTMLInputElement) target.blur();
    actWhenReady(play.press(isLetter ? pegNumber(key) : Number(key)));
  }
});

const tower = byId("tower");
/** @type {{peg: number, disk: number, x: number, y: number, isDrag: boolean} | null} */
let grip = null;
let wasPointed = false;

tower.onpointerdown = (event) => {
  const peg = pegAt(event);
  if (state.view !== "play" || event.button || !event.isPrimary || !peg) return;
  grip = { peg, disk: diskAt(event), x: event.x, y: event.y, isDrag: false };
  tower.setPointerCapture(event.pointerId);
};
tower.onpointermove = (event) => {
  const { x, y, isPrimary } = event;
  if (!grip || !isPrimary) return;
  if (grip.isDrag) return act((state) => ({ ...state, pointer: { x, y } }));
  grip.isDrag = Math.hypot(x - grip.x, y - grip.y) > SLIP_PIXELS;
  if (grip.isDrag) actWhenReady(play.pickUp(grip.peg, { x, y }, grip.disk));
};
// A finger that starts on or near a disk drags it. From anywhere else, it may scroll the page.
tower.addEventListener(
  "touchmove",
  (event) => {
    if (grip && event.cancelable && diskAt(grip, SLIP_PIXELS)) event.preventDefault();
  },
  { passive: false },
);
tower.onpointerup = tower.onpointercancel = (event) => {
  if (!grip || !event.isPrimary) return;
  const peg = event.type === "pointerup" ? pegAt(event) : 0;
  if (grip.isDrag) actWhenReady(play.putDown(peg));
  else if (peg) actWhenReady(play.press(grip.peg));
  [grip, wasPointed] = [null, true];
};
// For a click from a keyboard or a screen reader. A pointer's click was handled above.
tower.onclick = (event) => {
  const peg = buttonOf(event)?.value;
  if (peg && !(event.detail && wasPointed)) actWhenReady(play.press(Number(peg)));
  wasPointed = false;
};

act((state) => state);
