// The questions that the page puts to the server. Nothing is solved here.

import { afterMove, allowedMoves, boardText, makeBoard, towerPeg } from "./boards.js";

/** @import {Stacks} from "./boards.js" */
/** @typedef {Record<string, string>} Query */
/** @typedef {{number: bigint, disk: number, source: number, target: number}} Move */
/** @typedef {Awaited<ReturnType<typeof solve>>} Solution */
/** @typedef {{after: bigint, stacks: Stacks, move?: Move, moves: Move[]}} Moment a board */
/** @typedef {{way: Solution, move: Move}} Advice the best move, and the solution that it is from */
/** @typedef {Awaited<ReturnType<typeof offerOf>>} Offer a range that is ready to download */
/** @typedef {{formats: {name: string, ending: string}[], grpc: Record<string, any>}} Server */

export const NEARBY_MOVES = 11n;
const PAGE_MOVES = 256n;
const SAMPLE_MOVES = 1000n;
const ENDLESS_BYTES = 10n ** 12n;
const MOST_KEPT = 40;
const SILENCE_MS = 10_000;
const REFUSING = [400, 414, 431];
/** @type {Map<string, any[]>} answers never change, so the latest are kept, by their URL */
const kept = new Map();

/** The server's answer to bad input. Unlike other errors, it is not worth another try. */
export class Refusal extends Error {
  /** @param {{detail: string, parameter?: string}} problem */
  constructor({ detail, parameter = "" }) {
    super(detail);
    this.parameter = parameter;
  }
}

/** Leaves commas and slashes unescaped, so that boards stay readable. @param {Query} query */
export function queryText(query) {
  return String(new URLSearchParams(query)).replaceAll("%2C", ",").replaceAll("%2F", "/");
}

/** @param {string} route @param {Query} query */
export function urlOf(route, query) {
  return new URL(`v1/${route}?${queryText(query)}`, location.href).href;
}

/** @param {AbortSignal} signal @returns {Promise<Server>} */
export function describeServer(signal) {
  return get("page/server.json", (response) => response.json(), signal);
}

/** @param {Query} puzzle @param {AbortSignal} signal */
export async function solve(puzzle, signal) {
  const [info] = await ask(urlOf("info", puzzle), signal);
  const { disks, pegs, rules = "classic" } = info;
  const hasUsualEnds = ["source", "target", "start", "goal"].every((name) => !(name in puzzle));
  const [start, goal] = hasUsualEnds
    ? [1, pegs].map((peg) => makeBoard(disks, pegs, () => peg))
    : await Promise.all(
        ["0", "last"].map(async (after) => (await boardAt(puzzle, after, signal)).stacks),
      );
  return {
    puzzle,
    disks: Number(disks),
    pegs: Number(pegs),
    rules: String(rules),
    allowed: allowedMoves(rules, pegs),
    start,
    goal,
    total: BigInt(info.total_moves),
    isProven: Boolean(info.proven_shortest),
  };
}

/** The board after move `typed`, and the moves near it. A board one step from `shown` is worked out
 * here. For any other, the server reads `typed`, which may be a sum such as 2^63+1.
 * @param {Solution} solution @param {string} typed @param {Moment | null} shown
 * @param {AbortSignal} signal @returns {Promise<Moment>} */
export async function momentAt(solution, typed, shown, signal) {
  const { after, stacks } =
    withinReach(solution, typed, shown) ?? (await boardAt(solution.puzzle, typed, signal));
  const moves = await movesAround(solution, after, signal);
  return { after, stacks, moves, move: moves.find(({ number }) => number === after) };
}

/** @param {Solution} solution @param {string} typed @param {Moment | null} shown */
function withinReach({ start }, typed, shown) {
  if (typed === "0") return { after: 0n, stacks: start };
  if (!shown) return null;
  const { after, stacks, move, moves } = shown;
  const next = moves.find(({ number }) => number === after + 1n);
  if (next && typed === String(after + 1n)) {
    return { after: after + 1n, stacks: afterMove(stacks, next.source, next.target) };
  }
  if (move && typed === String(after - 1n)) {
    return { after: after - 1n, stacks: afterMove(stacks, move.target, move.source) };
  }
  return null;
}

/** The best move on a board. Null if the board is too large to search and is not on the solution.
 * @param {Solution} solution @param {{stacks: Stacks, taken: bigint}} played
 * @param {AbortSignal} signal */
export async function adviceFor(solution, { stacks, taken }, signal) {
  const { puzzle, goal } = solution;
  const board = boardText(stacks);
  const { source: _, ...others } = puzzle;
  // The target is named, because its default would change with the start.
  const target = !others.goal && { target: String(towerPeg(goal)) };
  const way = await unlessRefused(solve({ ...others, ...target, start: board }, signal));
  if (way) return adviceAfter(way, 0n, signal);
  const found = await unlessRefused(ask(urlOf("locate", { ...puzzle, position: board }), signal));
  if (found?.[0].after) return adviceAfter(solution, BigInt(found[0].after), signal);
  // The board is too long for a URL. If the player has followed the solution, its next move will do.
  const own = found ? null : await unlessRefused(boardAt(puzzle, String(taken), signal));
  return own && boardText(own.stacks) === board ? adviceAfter(solution, own.after, signal) : null;
}

/** @param {Solution} way @param {bigint} after @param {AbortSignal} signal
 * @returns {Promise<Advice>} */
export async function adviceAfter(way, after, signal) {
  const moves = await movesAround(way, after, signal);
  return { way, move: moves[Number(after + 1n - moves[0].number)] };
}

/** Checks a range, and estimates its size from a sample of the moves in its middle.
 * @param {Solution} solution @param {Record<string, string>} typed @param {AbortSignal} signal */
export async function offerOf(solution, typed, signal) {
  const first = await moveNumber(solution, "first", typed.first, signal);
  const last = await moveNumber(solution, "last", typed.last, signal);
  if (last < first) throw new Refusal({ detail: "the range ends before it begins" });
  const count = last - first + 1n;
  const sampled = count < SAMPLE_MOVES ? count : SAMPLE_MOVES;
  const sample = { first: String(first + (count - sampled) / 2n), count: String(sampled) };
  const { format } = typed;
  const url = urlOf("moves", { ...solution.puzzle, ...sample, format });
  const { size } = await get(url, (response) => response.blob(), signal);
  const isExact = sampled === count;
  // Parquet is compressed, so a sample says nothing about the size of a longer range.
  const bytes = format === "parquet" && !isExact ? null : (BigInt(size) * count) / sampled;
  return { first, last, format, bytes, isExact, isEndless: (bytes ?? count) >= ENDLESS_BYTES };
}

/** @param {Solution} solution @param {string} parameter @param {string} number
 * @param {AbortSignal} signal */
async function moveNumber({ puzzle, total }, parameter, number, signal) {
  if (/^[1-9]\d*$/.test(number) && BigInt(number) <= total) return BigInt(number);
  try {
    return BigInt((await ask(urlOf("move", { ...puzzle, number }), signal))[0].number);
  } catch (error) {
    throw error instanceof Refusal ? new Refusal({ detail: error.message, parameter }) : error;
  }
}

/** @param {Query} puzzle @param {string} after @param {AbortSignal} signal
 * @returns {Promise<{after: bigint, stacks: Stacks}>} */
async function boardAt(puzzle, after, signal) {
  const [found] = await ask(urlOf("position", { ...puzzle, after }), signal);
  return { after: BigInt(found.after), stacks: found.position };
}

/** Fetches whole pages of moves, so that a run needs few requests.
 * @param {{puzzle: Query, total: bigint}} solution @param {bigint} after
 * @param {AbortSignal} signal @returns {Promise<Move[]>} */
async function movesAround({ puzzle, total }, after, signal) {
  const firsts = [after - NEARBY_MOVES, after + NEARBY_MOVES]
    .map((near) => (near / PAGE_MOVES) * PAGE_MOVES + 1n)
    .filter((first) => first <= total);
  const pages = [...new Set(firsts)].map((first) =>
    ask(urlOf("moves", { ...puzzle, first: String(first), count: String(PAGE_MOVES) }), signal),
  );
  return (await Promise.all(pages)).flat();
}

/** @template T @param {Promise<T>} answer */
function unlessRefused(answer) {
  return answer.catch((error) => (error instanceof Refusal ? null : Promise.reject(error)));
}

/** Each line of the answer, as JSON. @param {string} url @param {AbortSignal} signal */
async function ask(url, signal) {
  const lines = kept.get(url) ?? (await get(url, readLines, signal));
  kept.delete(url); // a Map keeps its order, so the least recently used comes first
  kept.set(url, lines);
  for (const old of [...kept.keys()].slice(0, -MOST_KEPT)) kept.delete(old);
  return lines;
}

/** @param {Response} response */
async function readLines(response) {
  const lines = (await response.text()).trim().split("\n");
  return lines.map((line) => JSON.parse(line, (key, v) => (key === "number" ? BigInt(v) : v)));
}

/** @template T @param {string} url @param {(response: Response) => Promise<T>} read
 * @param {AbortSignal} signal @returns {Promise<T>} */
async function get(url, read, signal) {
  const lost = () => Promise.reject(new Error("The server is not answering."));
  const limited = AbortSignal.any([signal, AbortSignal.timeout(SILENCE_MS)]);
  const response = await fetch(url, { signal: limited }).catch(lost);
  if (response.ok) return read(response).catch(lost);
  const isOurs = response.headers.get("Content-Type") === "application/problem+json";
  const detail = `${isOurs ? "The server" : "A proxy"} answered ${response.status}.`;
  if (!REFUSING.includes(response.status)) throw new Error(detail);
  throw new Refusal(isOurs ? await response.json().catch(lost) : { detail });
}
