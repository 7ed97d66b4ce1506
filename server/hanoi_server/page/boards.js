// Boards, which moves are legal on them, and the board that a game has reached. Pegs count from 1.

import { pegName, pegNumber } from "./words.js";

/** @import {Solution} from "./server.js" */
/** @typedef {number[][]} Stacks each peg's disks, from bottom to top */

/**
 * @typedef {object} Game
 * @property {string[]} moves "AC" by the player, "ac" by "Finish it for me", AGAIN, or SKIP
 * @property {string} board where the list begins, if a link gave a board and not its moves
 * @property {number} taken how many moves led to that board
 */

export const AGAIN = "-";
export const SKIP = "*"; // followed by the number of moves that "Skip to the end" made
/** @type {Game} */
export const NEW_GAME = { moves: [], board: "", taken: 0 };

/** @param {Stacks} stacks */
export function boardText(stacks) {
  return stacks.join("/");
}

/** @param {number} source @param {number} target */
export function moveText(source, target) {
  return pegName(source) + pegName(target);
}

/** @param {number} disks @param {number} pegs @param {(disk: number) => number} pegOf */
export function makeBoard(disks, pegs, pegOf) {
  const stacks = Array.from({ length: pegs }, () => /** @type {number[]} */ ([]));
  for (let disk = disks; disk > 0; disk--) stacks[pegOf(disk) - 1]?.push(disk);
  return stacks;
}

/** A random board, as text. A size outside the limits is clamped here, and refused by the server.
 * @param {number} disks @param {number} pegs
 * @param {(disks: number, pegs: number) => Stacks[]} avoid at most two boards not to return */
export function randomBoard(disks, pegs, avoid) {
  const [count, width] = [Math.min(disks, 10_000), Math.min(Math.max(pegs, 3), 15)].map(Math.floor);
  const avoided = count > 0 ? avoid(count, width).map(boardText) : [];
  for (;;) {
    const text = boardText(makeBoard(count, width, () => 1 + Math.floor(Math.random() * width)));
    if (!avoided.includes(text)) return text;
  }
}

/** The peg that holds every disk, or 0. @param {Stacks} stacks */
export function towerPeg(stacks) {
  const used = stacks.filter((stack) => stack.length);
  return used.length === 1 ? stacks.indexOf(used[0]) + 1 : 0;
}

/** @param {Stacks} stacks @param {number} source @param {number} target @returns {Stacks} */
export function afterMove(stacks, source, target) {
  const next = [...stacks];
  next[source - 1] = stacks[source - 1].slice(0, -1);
  next[target - 1] = [...stacks[target - 1], ...stacks[source - 1].slice(-1)];
  return next;
}

/** The peg pairs, such as "AB", that a disk may move between.
 * @param {string} rules as the server writes them @param {number} pegs */
export function allowedMoves(rules, pegs) {
  /** @type {Record<string, (source: number, target: number) => boolean>} */
  const named = {
    classic: (source, target) => source !== target,
    cyclic: (source, target) => target === (source % pegs) + 1,
    adjacent: (source, target) => Math.abs(source - target) === 1,
  };
  if (!named[rules]) return rules.split(",");
  const all = Array.from({ length: pegs }, (_, index) => index + 1);
  return all.flatMap((source) =>
    all.filter((target) => named[rules](source, target)).map((target) => moveText(source, target)),
  );
}

/** Why a move is illegal, or "".
 * @param {Stacks} stacks @param {string[]} allowed @param {number} source @param {number} target */
export function whyIllegal(stacks, allowed, source, target) {
  if (!allowed.includes(moveText(source, target))) {
    return `These rules do not allow a move from ${pegName(source)} to ${pegName(target)}.`;
  }
  const [disk, under] = [source, target].map((peg) => stacks[peg - 1].at(-1));
  if (!disk) return `Peg ${pegName(source)} is empty.`;
  return under && under < disk ? `Disk ${disk} cannot go on the smaller disk ${under}.` : "";
}

/** Where a game stands. A link can hold anything, so `game` comes back cut at its first illegal move.
 * @param {Game} game @param {Solution} solution */
export function replay(game, solution) {
  const given = readBoard(game.board, solution);
  const legal = { ...(given ? game : NEW_GAME), moves: /** @type {string[]} */ ([]) };
  let [stacks, taken] = [given ?? solution.start, BigInt(legal.taken)];
  let isFromStart = boardText(stacks) === boardText(solution.start);
  for (const move of game.board && !given ? [] : game.moves) {
    const [source, target] = [...move].map(pegNumber);
    if (move === AGAIN) [stacks, taken, isFromStart] = [solution.start, 0n, true];
    else if (move[0] === SKIP) {
      const count = taken + BigInt(move.slice(1));
      if (isFromStart && solution.isProven && count < solution.total) break;
      [stacks, taken] = [solution.goal, count];
    } else if (whyIllegal(stacks, solution.allowed, source, target)) break;
    else [stacks, taken] = [afterMove(stacks, source, target), taken + 1n];
    legal.moves.push(move);
  }
  const attempt = legal.moves.slice(legal.moves.lastIndexOf(AGAIN) + 1);
  const [source, target] = [...(attempt.at(-1) ?? "")].map(pegNumber);
  return {
    game: legal,
    stacks,
    taken,
    last: source > 0 ? { disk: stacks[target - 1].at(-1) ?? 0, source, target } : null,
    wasHelped: attempt.map((move) => move === move.toLowerCase()),
    isFromStart,
    isFresh: isFromStart && !taken && !attempt.length,
    isSolved: boardText(stacks) === boardText(solution.goal),
  };
}

/** Null unless the text is a board of this puzzle. @param {string} text @param {Solution} solution */
function readBoard(text, { disks, pegs }) {
  const listed = text.split("/").map((stack) => (stack.match(/\d+/g) ?? []).map(Number));
  const pegOf = new Map(listed.flatMap((stack, index) => stack.map((disk) => [disk, index + 1])));
  const stacks = makeBoard(disks, pegs, (disk) => pegOf.get(disk) ?? 0);
  return stacks.flat().length === disks && boardText(stacks) === boardText(listed) ? stacks : null;
}
