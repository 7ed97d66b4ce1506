// Keeps each puzzle's game for as long as the tab is open. An older entry of the history holds an
// older game, so after a reload the address alone would not do.
//
// A browser may forbid storage, or have no room. A reload then has the game in its address.

/** @import {State} from "./state.js" */

const PREFIX = "hanoi game ";
/** @type {State["games"] | null} */
let lastStored = null;

/** @returns {State["games"]} */
export function storedGames() {
  /** @type {State["games"]} */
  const games = {};
  try {
    for (const [name, text] of Object.entries(sessionStorage)) {
      if (name.startsWith(PREFIX)) games[name.slice(PREFIX.length)] = JSON.parse(text);
    }
  } catch {}
  return games;
}

/** @param {State} state */
export function storeGame({ solution, games }) {
  if (!solution || games === lastStored) return;
  lastStored = games;
  try {
    // If there is no room for the new game, the old one must not pass for it.
    sessionStorage.removeItem(PREFIX + solution.key);
    sessionStorage.setItem(PREFIX + solution.key, JSON.stringify(games[solution.key]));
  } catch {}
}
