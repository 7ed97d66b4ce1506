// Holds the one state, and turns what the user does into actions on it. Start at state.js.

import { readPlace, writeAddress } from "./address.js";
import { byId } from "./dom.js";
import { draw } from "./draw.js";
import { effectsOf, runEffects } from "./effects.js";
import { moveTo } from "./explore.js";
import { listenForPegKeys, listenToTower } from "./pegs.js";
import { listenForPresses } from "./presses.js";
import { choose, type, whenReady } from "./puzzle.js";
import { afterNotch } from "./slider.js";
import { opened, recheckServer, returnTo } from "./state.js";
import { keepControlStill, revealControl, revealTower } from "./steady.js";
import { storedGames, storeGame } from "./storage.js";
import { moveAmongBits } from "./understand.js";

/** @import {Action} from "./state.js" */

const speed = history.state?.speed;
let state = opened(readPlace(location, history.state), storedGames(), speed ? { speed } : {});

/** Makes the next state and shows it. The page changes in no other way. @param {Action} action */
function act(action) {
  state = action(state);
  // The "server lost" banner goes once the effect that failed is no longer needed.
  const isFailing = [...effectsOf(state)].some(({ name }) => name === state.outage?.effect);
  if (!isFailing) state = { ...state, outage: null };
  keepControlStill(() => draw(state));
  storeGame(state);
  writeAddress(state);
  runEffects([...effectsOf(state)], act);
}

// The window

function followAddress() {
  act(returnTo(readPlace(location, history.state), storedGames()));
}

addEventListener("popstate", followAddress);
// Back may wake this page from the browser's cache, after its game has gone on in another.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) followAddress();
});
// Firefox would wake it with an old copy of the storage, but caches no page that has this listener.
addEventListener("unload", () => {});
addEventListener("resize", () => act((state) => state));
addEventListener("focus", () => act(recheckServer));
byId("take").onpointerenter = () => act(recheckServer);

// The fields

/** @param {Event} event */
function noteField({ target }) {
  const { id, value } = /** @type {HTMLInputElement} */ (target);
  if (id !== "slider" && value !== state.fields[id]) act(type(id, value));
}

addEventListener("submit", (event) => event.preventDefault());
addEventListener("input", noteField);
addEventListener("change", noteField, { capture: true }); // It runs before the form's own handler.
byId("settings").onchange = () => act(choose);

addEventListener("change", revealControl);
addEventListener("focusin", (event) => {
  if (event.relatedTarget) revealControl(event);
});
byId("why-panel").addEventListener("focusin", revealTower);

// The slider, and keys that repeat

/** @param {boolean} isHeldDown */
function holdDown(isHeldDown) {
  if (isHeldDown !== state.isHeldDown) act((state) => ({ ...state, isHeldDown }));
}

const slider = byId("slider", HTMLInputElement);
slider.oninput = () => {
  const notch = BigInt(slider.value);
  const notches = BigInt(slider.max);
  act(whenReady(moveTo((_, total) => afterNotch(notch, notches, total))));
};
slider.onpointerdown = () => {
  act((state) => ({ ...state, isHeldDown: true, visit: state.visit + 1 }));
};
addEventListener("keydown", ({ repeat }) => holdDown(repeat));
for (const name of ["keyup", "pointerup", "pointercancel"]) {
  addEventListener(name, () => holdDown(false));
}

// The buttons and the pegs

listenForPresses(() => state, act);
listenForPegKeys(() => state, act);
listenToTower(() => state, act);
byId("bits").onkeydown = moveAmongBits;
byId("download").onkeydown = ({ key }) => {
  const link = byId("download", HTMLAnchorElement);
  if (key === "Enter" && !link.href) link.click(); // The browser clicks only a real link.
};

act((state) => state);
