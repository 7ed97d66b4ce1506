// The actions of the game. state.js explains states and actions.

import { AGAIN, moveText, replay, SKIP, whyIllegal } from "./boards.js";
import { AT_REST } from "./state.js";
import { counted, describeMove, pegName } from "./words.js";

/** @import {Game} from "./boards.js" */
/** @import {Advice, Solution} from "./server.js" */
/** @import {Action, State} from "./state.js" */

const NO_WAY_KNOWN = "The server cannot work out the best way from this board";

/** Makes an action that does nothing outside the Play view, or once the game is solved.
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

/** @param {Game} game @param {string} move */
function withMove(game, move) {
  return { game: { ...game, moves: [...game.moves, move] } };
}

/** @param {string} remark */
function illegal(remark) {
  return { remark, isIllegal: true };
}

// The player's moves

/** @param {number} peg @param {State["pointer"]} [pointer]
 * @param {number} [dragged] the disk on which a drag began, if any */
export function pickUp(peg, pointer = null, dragged = 0) {
  return inPlay((_, { stacks }) => {
    const disk = stacks[peg - 1].at(-1);
    if (!disk) return illegal(`Peg ${pegName(peg)} is empty.`);
    const isCovered = dragged !== disk && stacks[peg - 1].includes(dragged);
    if (isCovered) return illegal(`Disk ${dragged} is covered. Only the top disk can move.`);
    return { held: peg, pointer, remark: `Disk ${disk} is in your hand. Choose a peg for it.` };
  });
}

/** @param {number} peg 0 puts the disk back */
export function putDown(peg) {
  return inPlay(({ held, game, remark, isIllegal }, { stacks }, { allowed }) => {
    if (!held) return { remark, isIllegal };
    if (!peg || peg === held) return { remark: "Put back." };
    const reason = whyIllegal(stacks, allowed, held, peg);
    if (reason) return illegal(`That move is illegal. ${reason}`);
    return withMove(game, moveText(held, peg));
  });
}

/** A tap on a peg, or its key. @param {number} peg @returns {Action} */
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

/** Starting again is one more entry in the list of moves, so Undo takes it back. @type {Action} */
export function startAgain(state) {
  const { game, solution } = state;
  if (!solution || replay(game, solution).isFresh) return state;
  return { ...state, ...AT_REST, ...withMove(game, AGAIN) };
}

// The server's help

export const askForHint = inPlay(() => ({ doing: "hint", remark: "Looking for the best move…" }));

/** @param {Advice | null} advice */
export function giveHint(advice) {
  return inPlay(() => {
    if (!advice) return { remark: `${NO_WAY_KNOWN}: undo your last move, or start again.` };
    const left = counted(movesLeft(advice), "move");
    return { advice, remark: `Hint: move ${describeMove(advice.move)}. The goal is ${left} away.` };
  });
}

export const toggleFinish = inPlay((state) =>
  state.doing === "finish" ? { remark: "Your turn." } : takeOver(state, "finish"),
);

export const skipToEnd = inPlay((state) => takeOver(state, "skip"));

/** @param {State} state @param {"finish" | "skip"} doing @returns {Partial<State>} */
function takeOver(state, doing) {
  if (state.doing === "finish" || state.doing === "skip") return { doing, advice: state.advice };
  const { visit, round } = state;
  return { doing, visit: visit + 1, round: round + 1, remark: "Looking for the best way…" };
}

/** Makes the advised move or, when skipping, all that are left. Without advice it undoes a move, to
 * get back to a board that the server knows. @param {Advice | null} advice */
export function followAdvice(advice) {
  return inPlay((state) => {
    const { game, doing } = state;
    if (!advice && !game.moves.length) return { remark: `${NO_WAY_KNOWN}: start again.` };
    if (!advice) return { ...undo(state), doing, remark: `${NO_WAY_KNOWN}: undoing.` };
    if (doing === "skip") return withMove(game, SKIP + movesLeft(advice));
    const move = moveText(advice.move.source, advice.move.target).toLowerCase();
    return { ...withMove(game, move), ...(movesLeft(advice) > 1n && { doing, advice }) };
  });
}

/** Counting the advised move. @param {Advice} advice */
function movesLeft({ way, move }) {
  return way.total - move.number + 1n;
}
