// The actions that move through the solution. state.js explains actions.

import { resume, whenReady } from "./puzzle.js";
import { AT_REST } from "./state.js";
import { exampleMove } from "./words.js";

/** @import {Refusal} from "./requests.js" */
/** @import {Moment} from "./server.js" */
/** @import {Action, State} from "./state.js" */
/** @typedef {(after: bigint, total: bigint) => bigint} Where finds a move from the present one */

const FASTEST_ANIMATED = 20; // At more moves a second than this, each tick skips moves.

/** Goes to a move, or to the nearer end of the solution. @param {Where} where @returns {Action} */
export function moveTo(where) {
  return (state) => {
    const total = state.solution?.total ?? 0n;
    let after = where(state.after, total);
    if (after < 0n) after = 0n;
    if (after > total) after = total;
    return { ...state, ...AT_REST, after, errors: { ...state.errors, after: "" } };
  };
}

/** Goes to a move in a way that the browser's Back takes back.
 * @param {Where} where @returns {Action} */
export function leapTo(where) {
  return (state) => ({ ...moveTo(where)(state), visit: state.visit + 1 });
}

/** Goes to a move that was typed, in place of any that is still on its way.
 * @param {string} typed if empty, the field's placeholder is used @returns {Action} */
export function jumpTo(typed) {
  const ask = whenReady((state) => {
    const jump = typed || exampleMove(state.solution?.total ?? 0n);
    return { ...leapTo((after) => after)(state), jump };
  });
  return (state) => ask({ ...state, jump: "", waiting: [] });
}

/** @param {Moment} moment @returns {Action} */
export function arrive(moment) {
  return (state) => {
    const after = state.jump ? moment.after : state.after;
    return resume({ ...state, moment, after, jump: "" });
  };
}

/** Stays at the board on show, or else goes to the start. @param {Refusal} refusal @returns {Action} */
export function refuseMove({ message }) {
  return (state) => {
    const moment = state.moment ?? state.solution?.opening ?? null;
    return {
      ...state,
      ...AT_REST,
      moment,
      after: moment?.after ?? 0n,
      jump: "",
      waiting: [],
      errors: { ...state.errors, after: message },
    };
  };
}

/** Runs on from the board on show. From the goal, it runs the solution again. @type {Action} */
export function run(state) {
  const total = state.solution?.total;
  if (!total) return state;
  const isAtGoal = state.after === total && state.moment?.after === total;
  if (isAtGoal) return { ...moveTo(() => 0n)(state), doing: "run" };
  return tick({ ...state, doing: "run" });
}

/** Stops at the board on show, and gives up the next one if it is on its way. @type {Action} */
export function pause(state) {
  if (state.doing !== "run") return state;
  return { ...state, ...AT_REST, after: state.moment?.after ?? state.after };
}

/** A run goes on only when its last move is on show, so it never gets ahead. @type {Action} */
export function tick(state) {
  if (state.moment?.after !== state.after) return state;
  const next = moveTo((after) => after + pace(state).stride)(state);
  return next.after === state.solution?.total ? next : { ...next, doing: "run" };
}

/** Returns how long a tick of a run lasts, and how many moves it makes. @param {State} state */
export function pace({ fields }) {
  const speed = Number(fields.speed);
  if (speed <= FASTEST_ANIMATED) return { milliseconds: 1000 / speed, stride: 1n };
  return { milliseconds: 100, stride: BigInt(speed) / 10n };
}
