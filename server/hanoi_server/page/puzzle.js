// The actions that choose a puzzle, and make a press wait for it. state.js explains actions.

import { makeBoard, randomBoard, towerPeg } from "./boards.js";
import { exampleRules, PUZZLE_FIELDS, puzzleOf, RANGE_FIELDS, sizeOf } from "./fields.js";
import { NEW_GAME, openedOver, replay } from "./game.js";
import { AT_REST } from "./state.js";
import { pegName } from "./words.js";

/** @import {Query, Refusal} from "./requests.js" */
/** @import {Solution} from "./server.js" */
/** @import {Action, State} from "./state.js" */

const DEFAULT_LAST = 1000n;
/** @type {Query} */
const FIELD_OF_PARAMETER = { source: "start", target: "goal" };

/** Notes new text in any field. @param {string} id @param {string} text @returns {Action} */
export function type(id, text) {
  return (state) => {
    const fields = { ...state.fields, [id]: text };
    if (RANGE_FIELDS.includes(id)) {
      const range = { ...state.range, [id]: text };
      return { ...state, fields, range, offer: null, isOfferDue: true, wanted: "" };
    }
    if (!PUZZLE_FIELDS.includes(id)) return { ...state, fields };
    if (id === "named-rules" && text === "own") fields.rules ||= exampleRules(fields);
    // An answer that is on its way must not overwrite this text.
    const filled = { ...state.chosen?.filled };
    delete filled[id];
    const chosen = state.chosen && { ...state.chosen, filled };
    return { ...state, fields, chosen, isEdited: true };
  };
}

/** Asks for the puzzle in the fields, if they have changed. @type {Action} */
export function choose(state) {
  if (!state.isEdited) return state;
  const { fields, puzzle, isShuffled } = state;
  const hasShuffledStart = isShuffled && fields.start === puzzle.start;
  if (!hasShuffledStart || !isResized(state)) return ask(state, {});
  // A shuffled start fits one size only, so at another size a tower takes its place.
  const isGoalFirstPeg = /^\s*[a1]\s*$/i.test(fields.goal);
  return ask(state, { start: isGoalFirstPeg ? pegName(Number(fields.pegs)) : "" });
}

/** Picks a random start, and keeps the goal. It may replace a start that was refused.
 * @type {Action} */
export function shuffle(state) {
  const { solution, fields, chosen, isEdited } = state;
  if (chosen || isEdited) return whenReady(shuffle)(state);
  const { disks, pegs } = sizeOf(fields);
  const ends =
    solution && !isResized(state)
      ? [solution.start, solution.goal]
      : [makeBoard(disks, pegs, () => 1), makeBoard(disks, pegs, () => pegs)];
  /** @type {Query} */
  const filled = { start: randomBoard(disks, pegs, ends) };
  // An empty Goal means peg A when Start names the last peg. With a board as Start, it would not.
  if (solution && towerPeg(solution.goal) === 1 && !fields.goal.trim()) filled.goal = pegName(1);
  return ask(state, filled, true);
}

/** @param {State} state */
function isResized({ fields, puzzle }) {
  const hasSameDisks = Number(fields.disks) === Number(puzzle.disks);
  const hasSamePegs = Number(fields.pegs) === Number(puzzle.pegs ?? 3);
  return !hasSameDisks || !hasSamePegs;
}

/** @param {State} state @param {Query} filled @returns {State} */
function ask(state, filled, isShuffle = false) {
  const chosen = { puzzle: puzzleOf({ ...state.fields, ...filled }), filled, isShuffle };
  return { ...state, ...AT_REST, chosen, isEdited: false, jump: "", wanted: "" };
}

/** @param {Solution} solution @returns {Action} */
export function accept(solution) {
  return (state) => {
    const { puzzle, total, key } = solution;
    const isFromAddress = puzzle === state.puzzle;
    const game = isFromAddress ? gameAtAddress(state, solution) : (state.games[key] ?? NEW_GAME);
    const isStillShuffled = state.isShuffled && puzzle.start === state.puzzle.start;
    const last = total < DEFAULT_LAST ? total : DEFAULT_LAST;
    const range = { first: "1", last: String(last), format: "csv", ...state.range };
    const next = {
      ...state,
      puzzle,
      solution,
      games: { ...state.games, [key]: game },
      isNewLink: false,
      isShuffled: state.chosen?.isShuffle || isStillShuffled,
      chosen: null,
      refusedAt: "",
      errors: {},
      fields: { ...state.fields, ...state.chosen?.filled, ...range },
      offer: null,
      isOfferDue: true,
    };
    if (isFromAddress || key === state.solution?.key) return resume(next);
    return resume({ ...next, after: 0n, moment: solution.opening, visit: state.visit + 1 });
  };
}

/** A new link opens its game. Any other address is older than the game that has been kept.
 * @param {State} state @param {Solution} solution */
function gameAtAddress({ games, linked, isNewLink }, solution) {
  const kept = games[solution.key];
  if (!linked) return kept ?? NEW_GAME;
  if (kept && !isNewLink) return kept;
  return openedOver(kept ?? NEW_GAME, replay(linked, solution).game);
}

/** The last puzzle stays on show, with its game. @param {Refusal} refusal @returns {Action} */
export function refusePuzzle({ parameter, message }) {
  return (state) => {
    const field = FIELD_OF_PARAMETER[parameter] ?? parameter;
    const id = PUZZLE_FIELDS.includes(field) ? field : "puzzle";
    const next = { ...state, chosen: null, jump: "", waiting: [] };
    const isShuffle = state.chosen?.isShuffle;
    // Nobody typed a shuffled start, so the fields are not to blame.
    if (isShuffle && ["start", "puzzle"].includes(id)) {
      const errors = { ...state.errors, puzzle: `cannot shuffle: ${message}` };
      return { ...next, errors, errorToShow: "puzzle" };
    }
    const refused = { ...next, errors: { [id]: message }, refusedAt: id };
    if (state.waiting.includes(shuffle)) return shuffle(refused);
    const wasPressed = isShuffle || state.waiting.length > 0;
    return wasPressed ? { ...refused, errorToShow: id } : refused;
  };
}

/** A press is meant for the puzzle in the fields and for the move just asked for, so it waits until
 * both have arrived. If that puzzle is refused, the press only brings the error into sight.
 * @param {Action} action @returns {Action} */
export function whenReady(action) {
  return (state) => doOrQueue(choose(state), action);
}

/** @param {State} state @param {Action} action @returns {State} */
function doOrQueue(state, action) {
  if (state.chosen || state.jump) return { ...state, waiting: [...state.waiting, action] };
  if (state.refusedAt) return { ...state, errorToShow: state.refusedAt };
  return action(state);
}

/** Carries out the presses that were waiting. @type {Action} */
export function resume(state) {
  return state.waiting.reduce(doOrQueue, { ...state, waiting: [] });
}
