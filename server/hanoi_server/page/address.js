// Keeps the Place in the browser's address and history, so that links, reloads and Back work.

import { RANGE_FIELDS } from "./fields.js";
import { readMoves } from "./game.js";
import { queryText } from "./requests.js";
import { gameOf } from "./state.js";

/** @import {Game} from "./game.js" */
/** @import {Query} from "./requests.js" */
/** @import {Place, State} from "./state.js" */
/** @typedef {{visit: number, isNewLink: boolean, speed: string}} Entry what `history.state` holds */

const PUZZLE_NAMES = ["disks", "pegs", "rules", "source", "target", "start", "goal"];
const PAUSE_MS = 400; // Browsers refuse an address that changes too often.
let timer = 0;
let writtenAt = 0;

/** An address with no entry is one that the user typed, pasted or followed.
 * @param {{search: string, hash: string}} address @param {Entry | null} entry @returns {Place} */
export function readPlace({ search, hash }, entry) {
  const pairs = [...new URLSearchParams(`${search}&${hash.slice(1)}`)];
  const given = Object.fromEntries(pairs);
  /** @param {string[]} names */
  const only = (names) => Object.fromEntries(pairs.filter(([name]) => names.includes(name)));
  return {
    view: ["understand", "play"].includes(given.view) ? given.view : "explore",
    puzzle: { disks: "4", ...only(PUZZLE_NAMES) },
    isShuffled: Boolean(given.shuffled),
    after: 0n,
    jump: given.after ?? "",
    range: only(RANGE_FIELDS),
    linked: readGame(given),
    isNewLink: entry?.isNewLink ?? true,
    visit: entry?.visit ?? 0,
  };
}

/** A link to Play always holds a game, if only a new one. @param {Query} given @returns {Game | null} */
function readGame({ view, moves = "", board = "", taken = "" }) {
  if (view !== "play" && !moves && !board) return null;
  return { moves: readMoves(moves), board, taken: /^\d{1,9}$/.test(taken) ? Number(taken) : 0 };
}

/** The range and the game follow the `#`. No server is sent that part, so it can be of any length.
 * @param {State} state */
export function linkTo(state) {
  const { view, puzzle, isShuffled, after, jump, range, solution } = state;
  const { moves, board, taken } = gameOf(state);
  const place = filled({
    shuffled: isShuffled ? 1 : 0,
    view: view === "explore" ? "" : view,
    after: solution ? after : jump,
  });
  const query = queryText({ ...puzzle, ...place });
  const work = queryText({ ...range, ...filled({ moves: moves.join(""), board, taken }) });
  return work ? `?${query}#${work}` : `?${query}`;
}

/** Returns what to write to the history, and whether it is a step that Back should take back.
 * @param {State} state @param {Entry | null} present @param {boolean} isSameLink */
export function entryFor({ visit, isNewLink, fields }, present, isSameLink) {
  const presentVisit = present?.visit ?? visit;
  // A link stays in one entry until it has been opened, or Back would open it a second time.
  const isStep = visit !== presentVisit && !isSameLink && !isNewLink;
  const entry = { visit: isStep ? visit : presentVisit, isNewLink, speed: fields.speed };
  return { entry, isStep };
}

/** @param {State} state */
export function writeAddress(state) {
  clearTimeout(timer);
  if (state.jump) return;
  const link = new URL(linkTo(state), location.href).href;
  const { entry, isStep } = entryFor(state, history.state, link === location.href);
  const isWritten = () =>
    link === location.href && JSON.stringify(entry) === JSON.stringify(history.state);
  if (isWritten()) return;
  const isStreaming = !isStep && (state.doing === "run" || state.isHeldDown);
  if (!isStreaming || performance.now() - writtenAt >= PAUSE_MS) {
    writtenAt = performance.now();
    try {
      if (isStep) history.pushState(entry, "", link);
      else history.replaceState(entry, "", link);
    } catch {
      // Some browsers refuse with an error, and others in silence. Either way, try again below.
    }
  }
  if (!isWritten()) timer = setTimeout(writeAddress, PAUSE_MS, state);
}

/** Leaves out the values that are empty or 0. @param {object} values */
function filled(values) {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value));
}
