// The place, as the page's address: a link or a reload shows the same, and Back works.

import { queryText } from "./server.js";

/** @import {Place, State} from "./state.js" */

const PUZZLE_NAMES = ["disks", "pegs", "rules", "source", "target", "start", "goal"];
const PAUSE_MS = 400; // browsers refuse an address that changes too often
let timer = 0;
let writtenAt = 0;

/** @returns {Place} */
export function readAddress() {
  const given = new URLSearchParams(`${location.search}&${location.hash.slice(1)}`);
  const { view, after, moves, board, taken } = Object.fromEntries(given);
  const puzzle = Object.fromEntries([...given].filter(([name]) => PUZZLE_NAMES.includes(name)));
  return {
    view: ["understand", "play"].includes(view) ? view : "explore",
    puzzle: { disks: "4", ...puzzle },
    after: 0n,
    jump: after ?? "",
    game: {
      moves: moves?.match(/[A-Z]{2}|[a-z]{2}|-/g) ?? [],
      board: board ?? "",
      taken: /^\d{1,9}$/.test(taken) ? Number(taken) : 0,
    },
    visit: history.state ?? 0,
  };
}

/** The game follows the `#`, which no server is sent, so it can be of any length.
 * @param {State} state */
export function linkTo({ view, puzzle, after, jump, game, solution }) {
  const place = { view: view !== "explore" && view, after: solution ? after : jump };
  const played = queryText(filled({ ...game, moves: game.moves.join("") }));
  return `?${queryText({ ...puzzle, ...filled(place) })}${played && `#${played}`}`;
}

/** @param {State} state */
export function writeAddress(state) {
  clearTimeout(timer);
  const link = new URL(linkTo(state), location.href).href;
  if (link === location.href || state.jump) return;
  const isSameVisit = state.visit === (history.state ?? 0);
  const isStreaming = isSameVisit && (state.doing === "run" || state.isHeldDown);
  if (!isStreaming || performance.now() - writtenAt >= PAUSE_MS) {
    writtenAt = performance.now();
    try {
      history[isSameVisit ? "replaceState" : "pushState"](state.visit, "", link);
    } catch {
      // Some browsers refuse with an error, and others in silence.
    }
  }
  if (link !== location.href) timer = setTimeout(writeAddress, PAUSE_MS, state);
}

/** @param {object} values */
function filled(values) {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value));
}
