// A game is a list of all that has been done in it. Every action adds to the list, and only Undo
// takes from it, so nothing that the player did can be lost.

import { afterMove, boardText, readBoard, readMove, whyIllegal } from "./boards.js";

/** @import {Stacks} from "./boards.js" */
/** @import {Solution} from "./server.js" */

/**
 * @typedef {object} Game
 * @property {string[]} moves "AC" by the player, "ac" by "Finish it for me", AGAIN, SKIP or RETREAT
 * @property {string} board where the list begins, if a link gave a board and not its moves
 * @property {number} taken how many moves led to that board
 * @property {Game} [earlier] the game that a link replaced with this one
 *
 * @typedef {{source: number, target: number, before: Trail | null}} Trail a move, and those before
 *
 * @typedef {object} Standing
 * @property {Stacks} stacks
 * @property {bigint} taken
 * @property {boolean} isFromStart whether the moves that count began at the puzzle's start
 * @property {Trail | null} trail the moves that RETREAT can take back
 *
 * @typedef {ReturnType<typeof replay>} Replayed
 */

export const AGAIN = "-";
export const SKIP = "*"; // The number of moves that "Skip to the end" made follows it.
export const RETREAT = "_"; // One move was taken back, to reach a board that the server knows.
/** @type {Game} */
export const NEW_GAME = { moves: [], board: "", taken: 0 };

/** Splits the `moves` of an address. @param {string} text @returns {string[]} */
export function readMoves(text) {
  return text.match(/[A-Z]{2}|[a-z]{2}|-|_|\*\d+/g) ?? [];
}

/** Returns a link's game, with the game that it replaces kept for Undo.
 * @param {Game} earlier @param {Game} linked @returns {Game} */
export function openedOver(earlier, linked) {
  const spelt = (/** @type {Game} */ { moves, board, taken }) => `${board} ${taken} ${moves}`;
  if (spelt(linked) === spelt(earlier)) return earlier;
  const isUntouched = spelt(earlier) === spelt(NEW_GAME) && !earlier.earlier;
  return isUntouched ? linked : { ...linked, earlier };
}

/** Returns the game as it was before the player's last action, or null if there was none.
 * @param {Game} game @returns {Game | null} */
export function undone(game) {
  const moves = [...game.moves];
  const last = moves.pop();
  if (!last) return game.earlier ?? null;
  // One press of Finish or Skip adds many entries. A Skip may follow a Finish, which stays.
  while (isHelp(last) && isHelp(moves.at(-1))) {
    if (last[0] === SKIP && moves.at(-1) !== RETREAT) break;
    moves.pop();
  }
  return { ...game, moves };
}

/** Tells whether an entry was made for the player. @param {string} [entry] */
function isHelp(entry = "") {
  return /^[a-z*_]/.test(entry);
}

/** Returns where a game stands. A link can hold anything, so `game` comes back cut at its first
 * illegal move. @param {Game} given @param {Solution} solution */
export function replay(given, solution) {
  const board = readBoard(given.board, solution.disks, solution.pegs);
  const game = board ? given : { ...given, ...NEW_GAME, moves: given.board ? [] : given.moves };
  const stacks = board ?? solution.start;
  /** @type {Standing} */
  let now = {
    stacks,
    taken: BigInt(game.taken),
    isFromStart: boardText(stacks) === boardText(solution.start),
    trail: null,
  };
  const moves = [];
  for (const entry of game.moves) {
    const next = afterEntry(now, entry, solution);
    if (!next) break;
    now = next;
    moves.push(entry);
  }
  const attempt = moves.slice(moves.lastIndexOf(AGAIN) + 1);
  const lastHelp = attempt.slice(attempt.findLastIndex((entry) => !isHelp(entry)) + 1);
  return {
    ...now,
    game: { ...game, moves },
    last: attempt.at(-1) === RETREAT ? null : lastMove(now),
    wasHelped: attempt.some(isHelp),
    wasLastHelped: lastHelp.length > 0,
    retreats: lastHelp.filter((entry) => entry === RETREAT).length,
    isFresh: now.isFromStart && !now.taken && !attempt.length,
    isSolved: boardText(now.stacks) === boardText(solution.goal),
  };
}

/** Returns null if the entry is illegal.
 * @param {Standing} now @param {string} entry @param {Solution} solution @returns {Standing | null} */
function afterEntry(now, entry, solution) {
  const { trail } = now;
  if (entry === AGAIN) return { stacks: solution.start, taken: 0n, isFromStart: true, trail: null };
  if (entry === RETREAT) {
    if (!trail) return null;
    const stacks = afterMove(now.stacks, trail.target, trail.source);
    return { ...now, stacks, taken: now.taken - 1n, trail: trail.before };
  }
  if (entry[0] === SKIP) {
    const taken = now.taken + BigInt(entry.slice(1));
    const isTooFew = now.isFromStart && solution.isProven && taken < solution.total;
    return isTooFew ? null : { ...now, stacks: solution.goal, taken, trail: null };
  }
  const { source, target } = readMove(entry);
  if (whyIllegal(now.stacks, solution.allowed, source, target)) return null;
  const stacks = afterMove(now.stacks, source, target);
  return { ...now, stacks, taken: now.taken + 1n, trail: { source, target, before: trail } };
}

/** @param {Standing} now */
function lastMove({ stacks, trail }) {
  if (!trail) return null;
  const { source, target } = trail;
  return { disk: stacks[target - 1].at(-1) ?? 0, source, target };
}
