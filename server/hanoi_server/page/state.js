// Everything that the page shows is one value, a State. An Action makes the next State from it.
//
// No action waits or touches the document. An action that needs the server only records what it
// wants. effects.js fetches that, and the answer comes back as another action. So the parts of the
// page always agree, in whatever order keys, clicks and answers arrive.
//
// The actions of the game are in play.js.

import { allowedMoves, makeBoard, NEW_GAME, randomBoard, replay, towerPeg } from "./boards.js";
import { exampleMove, pegName } from "./words.js";

/** @import {Game} from "./boards.js" */
/** @import {Advice, Moment, Offer, Query, Refusal, Server, Solution} from "./server.js" */

/**
 * @typedef {object} Place what one entry of the browser's history holds
 * @property {string} view
 * @property {Query} puzzle
 * @property {boolean} isShuffled whether Shuffle made the puzzle's start
 * @property {bigint} after how many of the solution's moves have been made
 * @property {string} jump a move as it was typed, such as 2^63, until the server has read it
 * @property {Game} game
 * @property {Query} range those of the RANGE_FIELDS that the user has changed
 * @property {number} visit goes up at each step that the browser's Back should take back
 * @property {number} round goes up at "Finish it for me", so that Back restores the game before it
 *
 * @typedef {object} Choice a puzzle that the server has not yet accepted or refused
 * @property {Query} puzzle
 * @property {Query} [filled] text to put in the fields if it is accepted
 * @property {boolean} [isShuffle]
 *
 * @typedef {object} Activity
 * @property {Query} fields the text of each field, by its id
 * @property {Query} errors what is wrong with each field, by its id
 * @property {boolean} isEdited whether the puzzle's fields have changed since the last Choice
 * @property {Choice | null} chosen
 * @property {Action[]} waiting what was pressed while a puzzle or a jump was on its way
 * @property {Record<string, Pick<Place, "game" | "range" | "round">>} saved by `puzzleKey`
 * @property {"" | "run" | "hint" | "finish" | "skip"} doing
 * @property {number} held the peg whose top disk the player has picked up, or 0
 * @property {{x: number, y: number} | null} pointer where that disk has been dragged to
 * @property {boolean} isHeldDown whether a key or the slider is held down
 * @property {boolean} isDownloadWanted whether Download was pressed before it was ready
 * @property {string} remark
 * @property {boolean} isIllegal whether the remark is about an illegal move
 *
 * @typedef {object} Answers
 * @property {Solution | null} solution
 * @property {Moment | null} moment the board on show, which follows `after`
 * @property {Advice | null} advice
 * @property {Offer | null} offer
 * @property {boolean} isOfferDue
 * @property {Server | null} server
 * @property {boolean} isServerDue
 * @property {{effect: string, reason: string} | null} outage
 *
 * @typedef {Place & Activity & Answers} State
 * @typedef {(state: State) => State} Action
 */

export const RANGE_FIELDS = ["first", "last", "format"];
const PUZZLE_FIELDS = ["disks", "pegs", "named-rules", "rules", "start", "goal"];
const NAMED_RULES = ["classic", "cyclic", "adjacent"];
const DEFAULT_FIELDS = { speed: "2", format: "csv", rules: "", after: "" };
const DEFAULT_LAST = 1000n;
const FASTEST_ANIMATED = 20; // moves a second; at a higher speed, each tick skips moves
/** Nearly every action stops what the page was doing, and puts back a disk that was picked up. */
export const AT_REST = /** @type {const} */ ({
  doing: "",
  held: 0,
  pointer: null,
  advice: null,
  remark: "",
  isIllegal: false,
});

// Opening a link, and going Back

/** @param {Place} place @param {Query} [fields] text to keep in the other fields @returns {State} */
export function opened(place, fields = {}) {
  return {
    ...place,
    ...AT_REST,
    fields: { ...DEFAULT_FIELDS, ...fields, ...fieldsOf(place.puzzle) },
    errors: {},
    isEdited: false,
    chosen: { puzzle: place.puzzle },
    waiting: [],
    saved: {},
    isHeldDown: false,
    isDownloadWanted: false,
    solution: null,
    moment: null,
    offer: null,
    isOfferDue: false,
    server: null,
    isServerDue: true,
    outage: null,
  };
}

/** The browser's Back or Forward. An older entry of the history holds an older game and range, so
 * the present ones are saved, and `accept` puts them back. @param {Place} place @returns {Action} */
export function returnTo(place) {
  return (state) => ({ ...opened(place, state.fields), saved: withWorkSaved(state) });
}

/** @param {State} state */
function withWorkSaved({ saved, solution, game, range, round }) {
  return solution ? { ...saved, [puzzleKey(solution)]: { game, range, round } } : saved;
}

/** The same for every way of writing a puzzle. @param {Solution} solution */
function puzzleKey({ rules, start, goal }) {
  return JSON.stringify([rules, start, goal]);
}

/** @param {string} view @returns {Action} */
export function show(view) {
  return (state) => ({
    ...state,
    ...AT_REST,
    view,
    visit: state.visit + 1,
    isDownloadWanted: false,
  });
}

// Choosing a puzzle

/** @param {string} id @param {string} text @returns {Action} */
export function type(id, text) {
  return (state) => {
    const next = { ...state, fields: { ...state.fields, [id]: text } };
    if (RANGE_FIELDS.includes(id)) {
      const range = { ...state.range, [id]: text };
      return { ...next, range, offer: null, isOfferDue: true, isDownloadWanted: false };
    }
    if (!PUZZLE_FIELDS.includes(id)) return next;
    if (id === "named-rules" && text === "own") next.fields.rules ||= exampleRules(state);
    // An answer that is on its way must not overwrite this text.
    const { [id]: _, ...filled } = state.chosen?.filled ?? {};
    return { ...next, isEdited: true, chosen: state.chosen && { ...state.chosen, filled } };
  };
}

/** A list of moves that suits the number of pegs: one way round, and a short cut.
 * @param {State} state */
function exampleRules({ solution }) {
  return [...allowedMoves("cyclic", solution?.pegs ?? 3), "AC"].sort().join();
}

/** Asks for the puzzle in the fields, if they have changed. @type {Action} */
export function choose(state) {
  if (!state.isEdited) return state;
  const { fields, puzzle, isShuffled } = state;
  if (!(isShuffled && fields.start === puzzle.start && isResized(state))) return ask(state, {});
  // A shuffled start fits one size only, so at another size a tower takes its place.
  const isGoalFirstPeg = /^\s*[a1]\s*$/i.test(fields.goal);
  return ask(state, { start: isGoalFirstPeg ? pegName(Number(fields.pegs)) : "" });
}

/** Picks a random start, and keeps the goal. @type {Action} */
export function shuffle(state) {
  const { solution, fields, chosen, isEdited } = state;
  if (chosen || isEdited) return whenReady(shuffle)(state);
  const [disks, pegs] = [Number(fields.disks), Number(fields.pegs) || 3];
  const start = randomBoard(disks, pegs, (count, width) =>
    solution && !isResized(state)
      ? [solution.start, solution.goal]
      : [1, width].map((peg) => makeBoard(count, width, () => peg)),
  );
  // An empty Goal means peg A when Start names the last peg. With a board as Start, it would not.
  const isGoalFirstPeg = solution && towerPeg(solution.goal) === 1;
  const goal = isGoalFirstPeg && !fields.goal.trim() && { goal: pegName(1) };
  return ask(state, { start, ...goal }, true);
}

/** @param {State} state */
function isResized({ fields, puzzle: { disks, pegs = "3" } }) {
  return Number(fields.disks) !== Number(disks) || Number(fields.pegs) !== Number(pegs);
}

/** @param {State} state @param {Query} filled @returns {State} */
function ask(state, filled, isShuffle = false) {
  const chosen = { puzzle: puzzleOf({ ...state.fields, ...filled }), filled, isShuffle };
  return { ...state, ...AT_REST, chosen, isEdited: false, jump: "", isDownloadWanted: false };
}

/** @param {Solution} solution @returns {Action} */
export function accept(solution) {
  return (state) => {
    const { puzzle, total } = solution;
    const { chosen, isShuffled } = state;
    const next = { ...state, ...placeFor(solution, state) };
    const last = String(total < DEFAULT_LAST ? total : DEFAULT_LAST);
    const range = { first: "1", last, format: DEFAULT_FIELDS.format, ...next.range };
    return resume({
      ...next,
      puzzle,
      solution,
      isShuffled: chosen?.isShuffle || (isShuffled && puzzle.start === state.puzzle.start),
      game: replay(next.game, solution).game,
      saved: withWorkSaved(state),
      chosen: null,
      errors: {},
      fields: { ...state.fields, ...chosen?.filled, ...range },
      offer: null,
      isOfferDue: true,
    });
  };
}

/** What changes besides the puzzle. Each puzzle gets back the game that was last played on it.
 * @param {Solution} solution @param {State} state @returns {Partial<State>} */
function placeFor(solution, state) {
  const work = state.saved[puzzleKey(solution)];
  const isFromAddress = solution.puzzle === state.puzzle;
  if (isFromAddress) return work?.round === state.round ? work : {};
  if (state.solution && puzzleKey(state.solution) === puzzleKey(solution)) return {};
  return { after: 0n, moment: null, game: work?.game ?? NEW_GAME, visit: state.visit + 1 };
}

/** The last puzzle stays on show, with its game. Presses that were meant for the refused puzzle are
 * dropped, except Shuffle, which may cure it. @param {Refusal} refusal @returns {Action} */
export function refusePuzzle({ parameter, message }) {
  return (state) => {
    const field = { source: "start", target: "goal" }[parameter] ?? parameter;
    // Nobody typed a shuffled start, so its field is not to blame.
    const errors =
      state.chosen?.isShuffle && field === "start"
        ? { puzzle: `cannot shuffle: ${message}` }
        : { [PUZZLE_FIELDS.includes(field) ? field : "puzzle"]: message };
    const next = { ...state, chosen: null, jump: "", waiting: [], errors };
    return state.waiting.includes(shuffle) ? shuffle(next) : next;
  };
}

/** A press is meant for the puzzle in the fields and for the move just asked for, so it waits until
 * both have arrived. @param {Action} action @returns {Action} */
export function whenReady(action) {
  return (state) => doOrQueue(choose(state), action);
}

/** @param {State} state @param {Action} action @returns {State} */
function doOrQueue(state, action) {
  return state.chosen || state.jump
    ? { ...state, waiting: [...state.waiting, action] }
    : action(state);
}

/** @type {Action} */
function resume(state) {
  return state.waiting.reduce(doOrQueue, { ...state, waiting: [] });
}

/** @param {Query} puzzle @returns {Query} */
function fieldsOf({ disks, pegs = "3", rules = "classic", source, target, start, goal }) {
  return {
    disks,
    pegs,
    ...(NAMED_RULES.includes(rules) ? { "named-rules": rules } : { "named-rules": "own", rules }),
    start: start ?? source ?? "",
    goal: goal ?? target ?? "",
  };
}

/** @param {Query} fields @returns {Query} */
function puzzleOf(fields) {
  const { disks, pegs, "named-rules": named } = fields;
  const rules = named === "own" ? fields.rules.trim() : named;
  /** @type {Query} */
  const puzzle = { disks, ...(pegs !== "3" && { pegs }), ...(rules !== "classic" && { rules }) };
  for (const [board, peg] of Object.entries({ start: "source", goal: "target" })) {
    const typed = fields[board].trim();
    if (typed) puzzle[/^\w{1,2}$/.test(typed) ? peg : board] = typed;
  }
  return puzzle;
}

// Moving through the solution

/** @param {(after: bigint, total: bigint) => bigint} where @returns {Action} */
export function moveTo(where) {
  return (state) => {
    const total = state.solution?.total ?? 0n;
    const wanted = where(state.after, total);
    const after = wanted < 0n ? 0n : wanted < total ? wanted : total;
    return { ...state, ...AT_REST, after, errors: { ...state.errors, after: "" } };
  };
}

/** Like `moveTo`, but the browser's Back takes it back.
 * @param {Parameters<typeof moveTo>[0]} where @returns {Action} */
export function leapTo(where) {
  return (state) => ({ ...moveTo(where)(state), visit: state.visit + 1 });
}

/** @param {string} jump if empty, the field's placeholder is used @returns {Action} */
export function jumpTo(jump) {
  if (!jump) return whenReady((state) => jumpTo(exampleMove(state.solution?.total ?? 0n))(state));
  return (before) => {
    const state = choose(before);
    if (!state.solution && !state.chosen) return state;
    return { ...leapTo((after) => after)(state), jump, waiting: [] };
  };
}

/** @param {Moment} moment @returns {Action} */
export function arrive(moment) {
  return (state) =>
    resume({ ...state, moment, jump: "", after: state.jump ? moment.after : state.after });
}

/** @param {Refusal} refusal @returns {Action} */
export function refuseMove({ message }) {
  return (state) => ({
    ...state,
    ...AT_REST,
    after: state.moment?.after ?? 0n,
    jump: "",
    waiting: [],
    errors: { ...state.errors, after: message },
  });
}

/** @type {Action} */
export function toggleRun(state) {
  if (state.doing === "run" || !state.solution?.total) return { ...state, ...AT_REST };
  if (state.after < state.solution.total) return advance(state);
  return { ...moveTo(() => 0n)(state), doing: "run" };
}

/** A run goes on only when its last move is on show, so it never gets ahead. @type {Action} */
export function tick(state) {
  return state.moment?.after === state.after ? advance(state) : state;
}

/** How long a tick of a run lasts, and how many moves it makes. @param {State} state */
export function pace({ fields }) {
  const speed = Number(fields.speed);
  if (speed <= FASTEST_ANIMATED) return { milliseconds: 1000 / speed, stride: 1n };
  return { milliseconds: 100, stride: BigInt(speed) / 10n };
}

/** @type {Action} */
function advance(state) {
  const next = moveTo((after) => after + pace(state).stride)(state);
  return next.after === state.solution?.total ? next : { ...next, doing: "run" };
}

// Taking a range away

/** @param {Offer} offer @returns {Action} */
export function makeOffer(offer) {
  return (state) => ({
    ...state,
    offer,
    isOfferDue: false,
    // An endless download never starts before the user has seen the warning.
    isDownloadWanted: state.isDownloadWanted && !offer.isEndless,
    errors: { ...state.errors, first: "", last: "" },
  });
}

/** @param {Refusal} refusal @returns {Action} */
export function refuseOffer({ parameter, message }) {
  const error = parameter === "first" ? { first: message, last: "" } : { first: "", last: message };
  return (state) => ({
    ...state,
    offer: null,
    isOfferDue: false,
    isDownloadWanted: false,
    errors: { ...state.errors, ...error },
  });
}

/** Download was pressed before it was ready, so it will start when it is. */
export const wantDownload = whenReady((state) => ({
  ...state,
  isDownloadWanted: state.isOfferDue,
}));

// The server

/** @param {Server} server @returns {Action} */
export function learnServer(server) {
  return (state) => ({ ...state, server, isServerDue: false });
}

/** The server may have restarted, with another gRPC port. @type {Action} */
export function recheckServer(state) {
  return { ...state, isServerDue: true };
}

/** @param {string} effect @param {string} reason @returns {Action} */
export function loseServer(effect, reason) {
  return (state) => ({ ...recheckServer(state), outage: { effect, reason } });
}
