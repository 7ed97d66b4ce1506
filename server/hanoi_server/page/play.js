// The actions of the game. state.js explains actions, and game.js the list that these add to.

import { moveText, whyIllegal } from "./boards.js";
import { AGAIN, RETREAT, replay, SKIP, undone } from "./game.js";
import { AT_REST, gameOf } from "./state.js";
import { counted, describeMove, pegName, sentence } from "./words.js";

/** @import {Replayed} from "./game.js" */
/** @import {Refusal} from "./requests.js" */
/** @import {Advice, Solution} from "./server.js" */
/** @import {Action, State} from "./state.js" */

const NO_WAY_KNOWN = "The server cannot work out the best way from this board";

/** Makes an action that does nothing outside the Play view, or once the game is solved.
 * @param {(state: State, now: Replayed, solution: Solution) => Partial<State>} changes
 * @returns {Action} */
function inPlay(changes) {
  return (state) => {
    const { solution, view } = state;
    if (!solution || view !== "play") return state;
    const now = replay(gameOf(state), solution);
    if (now.isSolved) return state;
    return { ...state, ...AT_REST, ...changes(state, now, solution) };
  };
}

/** Returns the changes that add an entry to the game.
 * @param {State} state @param {Solution} solution @param {string} entry */
function withEntry({ games }, { key }, entry) {
  const moves = [...games[key].moves, entry];
  return { games: { ...games, [key]: { ...games[key], moves } } };
}

/** @param {string} remark */
function illegal(remark) {
  return { remark, isIllegal: true };
}

// The player's moves. A hint stays until the board changes.

/** @param {number} peg @param {State["pointer"]} [pointer]
 * @param {number} [dragged] the disk on which a drag began, if any */
export function pickUp(peg, pointer = null, dragged = 0) {
  return inPlay(({ hint }, { stacks }) => {
    const stack = stacks[peg - 1] ?? [];
    const disk = stack.at(-1);
    if (!disk) return { hint, ...illegal(`Peg ${pegName(peg)} is empty.`) };
    if (dragged !== disk && stack.includes(dragged)) {
      return { hint, ...illegal(`Disk ${dragged} is covered. Only the top disk can move.`) };
    }
    const isHinted = hint?.source === peg;
    const next = isHinted ? `Hint: put it on ${pegName(hint.target)}.` : "Choose a peg for it.";
    return { hint, held: peg, pointer, remark: `Disk ${disk} is in your hand. ${next}` };
  });
}

/** @param {number} peg 0 puts the disk back */
export function putDown(peg) {
  return inPlay((state, { stacks }, solution) => {
    const { held, hint, remark, isIllegal } = state;
    if (!held) return { hint, remark, isIllegal };
    if (!peg || peg === held) return { hint, remark: "Put back." };
    const reason = whyIllegal(stacks, solution.allowed, held, peg);
    if (reason) return { hint, ...illegal(`That move is illegal. ${reason}`) };
    return withEntry(state, solution, moveText(held, peg));
  });
}

/** Answers a tap on a peg, or its key. @param {number} peg @returns {Action} */
export function press(peg) {
  return (state) => {
    if (peg > (state.solution?.pegs ?? 0)) return state;
    const action = state.held ? putDown(peg) : pickUp(peg);
    return action(state);
  };
}

/** @type {Action} */
export function undo(state) {
  const game = undone(gameOf(state));
  if (!state.solution || !game) return state;
  const games = { ...state.games, [state.solution.key]: game };
  return { ...state, ...AT_REST, games, remark: "Undone." };
}

/** @type {Action} */
export function startAgain(state) {
  const { solution } = state;
  if (!solution || replay(gameOf(state), solution).isFresh) return state;
  return { ...state, ...AT_REST, ...withEntry(state, solution, AGAIN) };
}

// The server's help

export const askForHint = inPlay(() => ({ doing: "hint", remark: "Looking for the best move…" }));

/** @param {Advice | null} advice */
export function giveHint(advice) {
  return inPlay(() => {
    if (!advice) return { remark: `${NO_WAY_KNOWN}: undo your last move, or start again.` };
    const hint = advice.move;
    const left = counted(movesLeft(advice), "move");
    return { hint, remark: `Hint: move ${describeMove(hint)}. The goal is ${left} away.` };
  });
}

export const finish = takeOver("finish");
export const skipToEnd = takeOver("skip");
export const stop = inPlay(() => ({ remark: "Your turn." }));

/** @param {"finish" | "skip"} doing */
function takeOver(doing) {
  return inPlay(({ advice }) => ({ doing, advice, remark: "Looking for the best way…" }));
}

/** Makes the advised move or, when skipping, all that are left. Without advice it takes a move back,
 * to reach a board that the server knows. @param {Advice | null} advice */
export function followAdvice(advice) {
  return inPlay((state, { trail }, solution) => {
    const { doing } = state;
    if (!advice && !trail) return { remark: `${NO_WAY_KNOWN}: start again.` };
    if (!advice) return { ...withEntry(state, solution, RETREAT), doing };
    if (doing === "skip") return withEntry(state, solution, SKIP + movesLeft(advice));
    const move = moveText(advice.move.source, advice.move.target);
    const moved = withEntry(state, solution, move.toLowerCase());
    return movesLeft(advice) > 1n ? { ...moved, doing, advice } : moved;
  });
}

/** @param {Refusal} refusal */
export function refuseHelp({ message }) {
  return inPlay(() => illegal(sentence(`cannot help: ${message}`)));
}

/** Returns the moves to the goal, counting the advised one. @param {Advice} advice */
function movesLeft({ way, move }) {
  return way.total - move.number + 1n;
}
