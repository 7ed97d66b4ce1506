// The questions that the page puts to the server. Nothing is solved here.

import { afterMove, allowedMoves, boardText, makeBoard, towerPeg } from "./boards.js";
import { ask, checkDownload, get, Refusal, unlessRefused, urlOf } from "./requests.js";

/** @import {Stacks} from "./boards.js" */
/** @import {Query} from "./requests.js" */
/** @typedef {{number: bigint, disk: number, source: number, target: number}} Move */
/** @typedef {Awaited<ReturnType<typeof solve>>} Solution */
/** @typedef {{after: bigint, stacks: Stacks, move?: Move, moves: Move[]}} Moment a board */
/** @typedef {{way: Solution, move: Move}} Advice the best move, and the solution that it is from */
/** @typedef {Awaited<ReturnType<typeof offerOf>>} Offer a range that is ready to download */
/** @typedef {{name: string, ending: string, is_compressed: boolean}} Format */
/** @typedef {{formats: Format[], grpc: Record<string, any>}} Server */

export const NEARBY_MOVES = 11n;
const PAGE_MOVES = 256n;
const SAMPLE_MOVES = 1000n;
const ENDLESS_BYTES = 10n ** 12n;

/** @param {AbortSignal} signal @returns {Promise<Server>} */
export function describeServer(signal) {
  return get("page/server.json", (response) => response.json(), signal);
}

/** Fetches the first moves too, so a puzzle whose moves would be refused is refused at once.
 * @param {Query} puzzle @param {AbortSignal} signal */
export async function solve(puzzle, signal) {
  const [info] = await ask("info", puzzle, signal);
  const disks = Number(info.disks);
  const pegs = Number(info.pegs);
  const rules = String(info.rules ?? "classic");
  const total = BigInt(info.total_moves);
  const hasUsualEnds = ["source", "target", "start", "goal"].every((name) => !(name in puzzle));
  /** @param {string} after @param {number} usualPeg */
  const end = async (after, usualPeg) => {
    if (hasUsualEnds) return makeBoard(disks, pegs, () => usualPeg);
    const { stacks } = await boardAt(puzzle, after, signal);
    return stacks;
  };
  const [start, goal, moves] = await Promise.all([
    end("0", 1),
    end("last", pegs),
    movesAround({ puzzle, total }, 0n, signal),
  ]);
  return {
    puzzle,
    key: keyOf({ disks, pegs, rules, start, goal }),
    disks,
    pegs,
    rules,
    allowed: allowedMoves(rules, pegs),
    start,
    goal,
    total,
    isProven: Boolean(info.proven_shortest),
    /** @type {Moment} */
    opening: { after: 0n, stacks: start, moves },
  };
}

/** @typedef {{disks: number, pegs: number, rules: string, start: Stacks, goal: Stacks}} Checked */

/** Returns text that is the same for every way of writing a puzzle. @param {Checked} puzzle */
export function keyOf(puzzle) {
  return JSON.stringify(parameters(puzzle, boardText));
}

/** Returns a puzzle's parameters, without those that have their default value.
 * @param {Checked} puzzle @param {(stacks: Stacks) => unknown} spell */
export function parameters({ disks, pegs, rules, start, goal }, spell) {
  /** @type {Record<string, any>} */
  const given = { disks };
  if (pegs !== 3) given.pegs = pegs;
  if (rules !== "classic") given.rules = rules;
  const source = towerPeg(start);
  if (!source) given.start = spell(start);
  else if (source !== 1) given.source = source;
  const target = towerPeg(goal);
  // The last peg is the default target, unless it is the source.
  if (!target) given.goal = spell(goal);
  else if (target !== pegs || source === pegs) given.target = target;
  return given;
}

/** Returns the board after move `typed`, and the moves near it. A board one step from `shown` is
 * worked out here. For any other, the server reads `typed`, which may be a sum such as 2^63+1.
 * @param {Solution} solution @param {string} typed @param {Moment | null} shown
 * @param {AbortSignal} signal @returns {Promise<Moment>} */
export async function momentAt(solution, typed, shown, signal) {
  if (typed === "0") return solution.opening;
  const near = shown && oneStepFrom(shown, typed);
  const { after, stacks } = near ?? (await boardAt(solution.puzzle, typed, signal));
  const moves = await movesAround(solution, after, signal);
  return { after, stacks, moves, move: moves.find(({ number }) => number === after) };
}

/** @param {Moment} shown @param {string} typed */
function oneStepFrom({ after, stacks, move, moves }, typed) {
  const next = moves.find(({ number }) => number === after + 1n);
  if (next && typed === String(after + 1n)) {
    return { after: after + 1n, stacks: afterMove(stacks, next.source, next.target) };
  }
  if (move && typed === String(after - 1n)) {
    return { after: after - 1n, stacks: afterMove(stacks, move.target, move.source) };
  }
  return null;
}

/** Returns the best move, or null if the board is too large to search and is not on the solution.
 * @param {Solution} solution @param {{stacks: Stacks, taken: bigint}} played
 * @param {AbortSignal} signal */
export async function adviceFor(solution, { stacks, taken }, signal) {
  const board = boardText(stacks);
  /** @type {Query} */
  const fromHere = { ...solution.puzzle, start: board };
  delete fromHere.source;
  // The target is named, because its default would change with the start.
  if (!fromHere.goal) fromHere.target = String(towerPeg(solution.goal));
  const way = await unlessRefused(solve(fromHere, signal));
  if (way) return adviceAfter(way, 0n, signal);
  const after = await placeOnSolution(solution, board, taken, signal);
  return after === null ? null : adviceAfter(solution, after, signal);
}

/** Returns the move after which the solution shows this board, or null.
 * @param {Solution} solution @param {string} board @param {bigint} taken @param {AbortSignal} signal */
async function placeOnSolution({ puzzle }, board, taken, signal) {
  const lines = await unlessRefused(ask("locate", { ...puzzle, position: board }, signal));
  if (lines) return lines[0].after ? BigInt(lines[0].after) : null;
  // The board is too long for a URL. It can still be found if the player has followed the solution.
  const own = await unlessRefused(boardAt(puzzle, String(taken), signal));
  return own && boardText(own.stacks) === board ? own.after : null;
}

/** @param {Solution} way @param {bigint} after @param {AbortSignal} signal
 * @returns {Promise<Advice>} */
export async function adviceAfter(way, after, signal) {
  const moves = await movesAround(way, after, signal);
  return { way, move: moves[Number(after + 1n - moves[0].number)] };
}

/** Checks the link to a range, and estimates its size from a sample of the moves in its middle.
 * @param {Solution} solution @param {Query} typed @param {Server} server @param {AbortSignal} signal */
export async function offerOf(solution, typed, server, signal) {
  const first = await moveNumber(solution, "first", typed.first, signal);
  const last = await moveNumber(solution, "last", typed.last, signal);
  if (last < first) throw new Refusal({ detail: "the range ends before it begins" });
  const puzzle = parameters(solution, boardText);
  /** @param {Query} range */
  const linkTo = (range) => urlOf("moves", { ...puzzle, ...range, format: typed.format });
  const url = linkTo({ first: String(first), last: String(last) });
  await checkDownload(url, signal);

  const format = server.formats.find(({ name }) => name === typed.format);
  const count = last - first + 1n;
  const isExact = count <= SAMPLE_MOVES;
  let bytes = null;
  // A compressed sample says nothing about the size of a longer range.
  if (isExact || !format?.is_compressed) {
    const sampled = isExact ? count : SAMPLE_MOVES;
    const middle = first + (count - sampled) / 2n;
    const sampleUrl = linkTo({ first: String(middle), count: String(sampled) });
    const sample = await get(sampleUrl, (response) => response.blob(), signal);
    bytes = (BigInt(sample.size) * count) / sampled;
  }
  const isEndless = (bytes ?? count) >= ENDLESS_BYTES;
  return { first, last, url, fileName: `hanoi${format?.ending ?? ""}`, bytes, isExact, isEndless };
}

/** @param {Solution} solution @param {string} parameter @param {string} number
 * @param {AbortSignal} signal */
async function moveNumber({ puzzle, total }, parameter, number, signal) {
  if (/^[1-9]\d*$/.test(number) && BigInt(number) <= total) return BigInt(number);
  try {
    const [move] = await ask("move", { ...puzzle, number }, signal);
    return BigInt(move.number);
  } catch (error) {
    throw error instanceof Refusal ? new Refusal({ detail: error.message, parameter }) : error;
  }
}

/** @param {Query} puzzle @param {string} after @param {AbortSignal} signal
 * @returns {Promise<{after: bigint, stacks: Stacks}>} */
async function boardAt(puzzle, after, signal) {
  const [found] = await ask("position", { ...puzzle, after }, signal);
  return { after: BigInt(found.after), stacks: found.position };
}

/** Fetches whole pages of moves, so that a run needs few requests.
 * @param {{puzzle: Query, total: bigint}} solution @param {bigint} after
 * @param {AbortSignal} signal @returns {Promise<Move[]>} */
async function movesAround({ puzzle, total }, after, signal) {
  const firsts = [after - NEARBY_MOVES, after + NEARBY_MOVES]
    .map((near) => (near / PAGE_MOVES) * PAGE_MOVES + 1n)
    .filter((first) => first <= total);
  const asked = [...new Set(firsts)].map((first) =>
    ask("moves", { ...puzzle, first: String(first), count: String(PAGE_MOVES) }, signal),
  );
  const pages = await Promise.all(asked);
  return pages.flat();
}
