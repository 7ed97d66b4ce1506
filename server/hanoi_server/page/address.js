// Keeps the Place in the browser's address and history, so that links, reloads and Back work.

import { queryText } from "./server.js";
import { RANGE_FIELDS } from "./state.js";

/** @import {Place, State} from "./state.js" */
/** @typedef {{visit?: number, round?: number, speed?: string}} Entry what `history.state` holds */

const PUZZLE_NAMES = ["disks", "pegs", "rules", "source", "target", "start", "goal"];
const PAUSE_MS = 400; // browsers refuse an address that changes too often
let timer = 0;
let writtenAt = 0;

/** @param {{search: string, hash: string}} address @param {Entry | null} entry @returns {Place} */
export function readPlace({ search, hash }, entry) {
  const given = [...new URLSearchParams(`${search}&${hash.slice(1)}`)];
  const { view, after, shuffled, moves, board, taken } = Object.fromEntries(given);
  /** @param {string[]} names */
  const only = (names) => Object.fromEntries(given.filter(([name]) => names.includes(name)));
  return {
    view: ["understand", "play"].includes(view) ? view : "explore",
    puzzle: { disks: "4", ...only(PUZZLE_NAMES) },
    isShuffled: Boolean(shuffled),
    after: 0n,
    jump: after ?? "",
    game: {
      moves: moves?.match(/[A-Z]{2}|[a-z]{2}|-|\*\d+/g) ?? [],
      board: board ?? "",
      taken: /^\d{1,9}$/.test(taken) ? Number(taken) : 0,
    },
    range: only(RANGE_FIELDS),
    visit: entry?.visit ?? 0,
    // A link that was typed or pasted gets a new round, so that no saved game replaces its own.
    round: entry?.round ?? Date.now(),
  };
}

/** The range and the game follow the `#`. No server is sent that part, so it can be of any length.
 * @param {State} state */
export function linkTo({ view, puzzle, isShuffled, after, jump, game, range, solution }) {
  const place = filled({
    shuffled: Number(isShuffled),
    view: view !== "explore" && view,
    after: solution ? after : jump,
  });
  const work = queryText({ ...range, ...filled({ ...game, moves: game.moves.join("") }) });
  return `?${queryText({ ...puzzle, ...place })}${work && `#${work}`}`;
}

/** @param {State} state */
export function writeAddress(state) {
  clearTimeout(timer);
  const { visit, round, fields } = state;
  const link = new URL(linkTo(state), location.href).href;
  const isWritten = () => link === location.href && history.state?.speed === fields.speed;
  if (isWritten() || state.jump) return;
  /** @type {Entry} */
  const entry = { visit, round, ...history.state, speed: fields.speed };
  const isNewEntry = visit !== entry.visit && link !== location.href;
  const isStreaming = !isNewEntry && (state.doing === "run" || state.isHeldDown);
  if (!isStreaming || performance.now() - writtenAt >= PAUSE_MS) {
    writtenAt = performance.now();
    try {
      if (isNewEntry) history.pushState({ ...entry, visit, round }, "", link);
      else history.replaceState(entry, "", link);
    } catch {
      // Some browsers refuse with an error, and others in silence. Either way, try again below.
    }
  }
  if (!isWritten()) timer = setTimeout(writeAddress, PAUSE_MS, state);
}

/** Leaves out the values that are empty, false or 0. @param {object} values */
function filled(values) {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value));
}
