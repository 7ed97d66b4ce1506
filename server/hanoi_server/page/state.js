// All that the page shows is one value, a State, and an Action makes a new one from it.
//
// No action waits or touches the document. One that needs the server only notes what it wants:
// errands.js fetches that, and the answer comes back as another action. So nothing that is typed,
// pressed or answered, in whatever order, can leave two parts of the page at odds.

import { AGAIN, foul, moveText, NEW_GAME, randomBoard, replay } from "./boards.js";
import { counted, describeMove, exampleMove, pegName } from "./words.js";

/** @import {Game} from "./boards.js" */
/** @import {Advice, Moment, Offer, Query, Refusal, Solution} from "./server.js" */

/**
 * @typedef {object} Place what the address holds
 * @property {string} view
 * @property {Query} puzzle
 * @property {bigint} after how many of the solution's moves have been made
 * @property {string} jump a move as it was typed, such as 2^63, until the server has read it
 * @property {Game} game
 * @property {number} visit changes at each place that the browser's Back should return to
 *
 * @typedef {object} Activity
 * @property {Record<string, string>} fields the text of each field, by its id
 * @property {Record<string, string>} faults what is wrong with each
 * @property {{puzzle: Query, isShuffle?: boolean} | null} chosen until the server has judged it
 * @property {string} shuffled the start that Shuffle last made
 * @property {Action[]} waiting what was pressed while a puzzle or a jump was on its way
 * @property {"" | "run" | "hint" | "finish"} doing
 * @property {number} held the peg whose top disk is in the hand, or 0
 * @property {{x: number, y: number} | null} pointer where that disk has been dragged to
 * @property {boolean} isHeldDown whether a key or the slider is, so that changes come in a stream
 * @property {string} remark
 *
 * @typedef {object} Answers
 * @property {Solution | null} solution
 * @property {Moment | null} moment the board on show, which follows `after`
 * @property {Advice | null} advice
 * @property {Offer | null} offer
 * @property {boolean} isOfferDue
 * @property {{errand: string, reason: string} | null} outage
 *
 * @typedef {Place & Activity & Answers} State
 * @typedef {(state: State) => State} Action
 */

export const RANGE_FIELDS = ["first", "last", "format"];
const NAMED_RULES = ["classic", "cyclic", "adjacent"];
const FIRST_OFFER = 1000n;
const FASTEST_ANIMATED = 20; // moves a second; beyond it, a tick skips moves
const NO_WAY_KNOWN = "The server cannot work out the best way from this board";
/** Whatever the user does ends what the page was doing, and empties the hand. */
const AT_REST = /** @type {const} */ ({
  doing: "",
  held: 0,
  pointer: null,
  advice: null,
  remark: "",
});

// Opening a link, and choosing a puzzle

/** @param {Place} place @param {Record<string, string>} [fields] those to keep @returns {State} */
export function opened(place, fields = { speed: "2", format: "csv" }) {
  return {
    ...place,
    ...AT_REST,
    fields: { ...fields, ...fieldsOf(place.puzzle), after: "" },
    faults: {},
    chosen: { puzzle: place.puzzle },
    shuffled: "",
    waiting: [],
    isHeldDown: false,
    solution: null,
    moment: null,
    offer: null,
    isOfferDue: false,
    outage: null,
  };
}

/** @param {string} view @returns {Action} */
export function show(view) {
  return (state) => ({ ...state, ...AT_REST, view, visit: state.visit + 1 });
}

/** @param {string} id @param {string} text @returns {Action} */
export function type(id, text) {
  return (state) => {
    const next = { ...state, fields: { ...state.fields, [id]: text } };
    return RANGE_FIELDS.includes(id) ? { ...next, offer: null, isOfferDue: true } : next;
  };
}

/** A shuffled start fits one size only. Nobody typed it, so it gives way to another. @type {Action} */
export function choose(state) {
  const { solution, shuffled } = state;
  const { disks, pegs, start } = state.fields;
  const isResized = Number(disks) !== solution?.disks || Number(pegs) !== solution.pegs;
  const fields = isResized && start === shuffled ? { ...state.fields, start: "" } : state.fields;
  return { ...state, ...AT_REST, fields, chosen: { puzzle: puzzleOf(fields) }, jump: "" };
}

/** @type {Action} */
export function shuffle(state) {
  const { solution, fields } = state;
  const ends = solution ? [solution.start, solution.goal] : [];
  const start = randomBoard(Number(fields.disks), Number(fields.pegs) || 3, ends);
  return { ...choose(state), chosen: { puzzle: puzzleOf({ ...fields, start }), isShuffle: true } };
}

/** @param {Solution} solution @returns {Action} */
export function accept(solution) {
  return (state) => {
    const { puzzle, total } = solution;
    const isSame = puzzle === state.puzzle || essence(solution) === essence(state.solution);
    const range = { first: "1", last: String(total < FIRST_OFFER ? total : FIRST_OFFER) };
    const isShuffle = state.chosen?.isShuffle;
    const fresh = { after: 0n, game: NEW_GAME, moment: null, visit: state.visit + 1 };
    return resume({
      ...state,
      ...(isSame ? { game: replay(state.game, solution).game } : fresh),
      puzzle,
      solution,
      chosen: null,
      shuffled: isShuffle ? puzzle.start : state.shuffled,
      faults: {},
      fields: { ...state.fields, ...range, ...(isShuffle && { start: puzzle.start }) },
      offer: null,
      isOfferDue: true,
    });
  };
}

/** The same for every spelling of a puzzle. @param {Solution | null} solution */
function essence(solution) {
  return JSON.stringify([solution?.rules, solution?.start, solution?.goal]);
}

/** The last puzzle stays on show, with its game. @param {Refusal} refusal @returns {Action} */
export function refusePuzzle({ parameter, message }) {
  return (state) => {
    const field = { source: "start", target: "goal" }[parameter] ?? parameter;
    // A shuffled board is put in its field only once it has been accepted.
    const faults =
      state.chosen?.isShuffle && field === "start"
        ? { puzzle: `cannot shuffle: ${message}` }
        : { [field in fieldsOf({}) ? field : "puzzle"]: message };
    return { ...state, chosen: null, jump: "", waiting: [], faults };
  };
}

/** A press is for the puzzle and the move just asked for, so it waits until they have come.
 * @param {Action} action @returns {Action} */
export function whenReady(action) {
  return (state) =>
    state.chosen || state.jump ? { ...state, waiting: [...state.waiting, action] } : action(state);
}

/** @type {Action} */
function resume(state) {
  let next = { ...state, waiting: /** @type {Action[]} */ ([]) };
  for (const action of state.waiting) next = whenReady(action)(next);
  return next;
}

/** @param {Query} puzzle */
function fieldsOf({ disks, pegs = "3", rules = "classic", source, target, start, goal }) {
  const isNamed = NAMED_RULES.includes(rules);
  return {
    disks,
    pegs,
    "named-rules": isNamed ? rules : "own",
    rules: isNamed ? "AB,AC,BC,CA" : rules,
    start: start ?? source ?? "",
    goal: goal ?? target ?? "",
  };
}

/** @param {Record<string, string>} fields @returns {Query} */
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
    return { ...state, ...AT_REST, after, faults: { ...state.faults, after: "" } };
  };
}

/** The same, as a place of its own. @param {Parameters<typeof moveTo>[0]} where @returns {Action} */
export function leapTo(where) {
  return (state) => ({ ...moveTo(where)(state), visit: state.visit + 1 });
}

/** @param {string} jump empty for the example that the field shows @returns {Action} */
export function jumpTo(jump) {
  if (!jump) return whenReady((state) => jumpTo(exampleMove(state.solution?.total ?? 0n))(state));
  return (state) =>
    state.solution || state.chosen
      ? { ...leapTo((after) => after)(state), jump, waiting: [] }
      : state;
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
    faults: { ...state.faults, after: message },
  });
}

/** @type {Action} */
export function toggleRun(state) {
  if (state.doing === "run" || !state.solution?.total) return { ...state, ...AT_REST };
  if (state.after < state.solution.total) return advance(state);
  return { ...moveTo(() => 0n)(state), doing: "run" };
}

/** A run never gets ahead of the board. @type {Action} */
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

// Taking a range away, and losing the server

/** @param {Offer | null} offer @param {Refusal} [refusal] @returns {Action} */
export function makeOffer(offer, refusal) {
  const fault = refusal && { [refusal.parameter === "first" ? "first" : "last"]: refusal.message };
  return (state) => {
    const faults = { ...state.faults, first: "", last: "", ...fault };
    return { ...state, offer, isOfferDue: false, faults };
  };
}

/** The server may have been started again, on another port. @type {Action} */
export function renewOffer(state) {
  return { ...state, isOfferDue: true };
}

/** @param {string} errand @param {string} reason @returns {Action} */
export function loseServer(errand, reason) {
  return (state) => ({ ...renewOffer(state), outage: { errand, reason } });
}

// Playing

/** An action on a game that is under way.
 * @param {(state: State, now: ReturnType<typeof replay>, solution: Solution) => Partial<State>} changes
 * @returns {Action} */
function inPlay(changes) {
  return (state) => {
    const { solution, game, view } = state;
    if (!solution || view !== "play") return state;
    const now = replay(game, solution);
    return now.isSolved ? state : { ...state, ...AT_REST, ...changes(state, now, solution) };
  };
}

/** @param {number} peg @param {State["pointer"]} [pointer] */
export function pickUp(peg, pointer = null) {
  return inPlay((_, { stacks }) => {
    const disk = stacks[peg - 1].at(-1);
    if (!disk) return { remark: `Peg ${pegName(peg)} is empty.` };
    return { held: peg, pointer, remark: `Disk ${disk} is in your hand. Choose a peg for it.` };
  });
}

/** @param {number} peg 0 for none */
export function putDown(peg) {
  return inPlay(({ held, game, remark }, { stacks }, { allowed }) => {
    if (!held) return { remark };
    if (!peg || peg === held) return { remark: "Put back." };
    const fault = foul(stacks, allowed, held, peg);
    if (fault) return { remark: `That move is illegal. ${fault}` };
    return { game: { ...game, moves: [...game.moves, moveText(held, peg)] } };
  });
}

/** @param {number} peg @returns {Action} */
export function press(peg) {
  return (state) =>
    peg > (state.solution?.pegs ?? 0) ? state : (state.held ? putDown : pickUp)(peg)(state);
}

/** @type {Action} */
export function undo(state) {
  const { game } = state;
  if (!game.moves.length) return state;
  const moves = game.moves.slice(0, -1);
  return { ...state, ...AT_REST, game: { ...game, moves }, remark: "Undone." };
}

/** It is one more entry in the list of moves, so Undo takes it back. @type {Action} */
export function startAgain(state) {
  const { game, solution } = state;
  if (!solution || !replay(game, solution).taken) return state;
  return { ...state, ...AT_REST, game: { ...game, moves: [...game.moves, AGAIN] } };
}

export const askForHint = inPlay(() => ({ doing: "hint", remark: "Looking for the best move…" }));

/** @param {Advice | null} advice */
export function giveHint(advice) {
  return inPlay(() => {
    if (!advice) return { remark: `${NO_WAY_KNOWN}: undo your last move, or start again.` };
    const left = counted(advice.way.total - advice.move.number + 1n, "move");
    return { advice, remark: `Hint: move ${describeMove(advice.move)}. The goal is ${left} away.` };
  });
}

export const toggleFinish = inPlay(({ doing, visit }) =>
  doing === "finish"
    ? { remark: "Your turn." }
    : { doing: "finish", visit: visit + 1, remark: "Looking for the best way…" },
);

/** Makes the move, or where none is known, takes one back. @param {Advice | null} advice */
export function finishOne(advice) {
  return inPlay((state) => {
    const { game } = state;
    if (!advice && !game.moves.length) return { remark: `${NO_WAY_KNOWN}: start again.` };
    if (!advice) return { ...undo(state), doing: "finish", remark: `${NO_WAY_KNOWN}: undoing.` };
    const { number, source, target } = advice.move;
    const moves = [...game.moves, moveText(source, target).toLowerCase()];
    return {
      game: { ...game, moves },
      ...(number < advice.way.total && { doing: "finish", advice }),
    };
  });
}
