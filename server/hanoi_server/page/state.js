// Everything that the page shows is one value, a State. An Action makes the next State from it.
//
// No action waits or touches the document. An action that needs the server only records what it
// wants. effects.js fetches that, and the answer comes back as another action. So the parts of the
// page always agree, in whatever order keys, clicks and answers arrive.
//
// There is one game for each puzzle, in `games`. The browser's history chooses the puzzle and the
// view of it, and never changes a game. Only the actions of play.js do, and Undo takes each back.
//
// The other actions are in puzzle.js, explore.js and range.js.

import { fieldsOf } from "./fields.js";
import { NEW_GAME } from "./game.js";

/** @import {Game} from "./game.js" */
/** @import {Query, Refusal} from "./requests.js" */
/** @import {Advice, Moment, Move, Offer, Server, Solution} from "./server.js" */

/**
 * @typedef {object} Place what an address says
 * @property {string} view
 * @property {Query} puzzle
 * @property {boolean} isShuffled whether Shuffle made the puzzle's start
 * @property {bigint} after how many of the solution's moves have been made
 * @property {string} jump a move as it was typed, such as 2^63, until the server has read it
 * @property {Query} range those of the RANGE_FIELDS that the user has changed
 * @property {Game | null} linked the game that the address holds
 * @property {boolean} isNewLink whether the user brought this address, and it has yet to be opened
 * @property {number} visit goes up at each step that the browser's Back should take back
 *
 * @typedef {object} Choice a puzzle that the server has not yet accepted or refused
 * @property {Query} puzzle
 * @property {Query} [filled] text to put in the fields if it is accepted
 * @property {boolean} [isShuffle]
 *
 * @typedef {object} Form
 * @property {Query} fields the text of each field, by its id
 * @property {Query} errors what is wrong with each field, by its id
 * @property {boolean} isEdited whether the puzzle's fields have changed since the last Choice
 * @property {Choice | null} chosen
 * @property {string} refusedAt the id of the error for which the puzzle in the fields was refused
 * @property {string} errorToShow the id of an error that has stopped a press, until it is in sight
 * @property {Action[]} waiting what was pressed while a puzzle or a jump was on its way
 *
 * @typedef {object} Activity
 * @property {Record<string, Game>} games each puzzle's game, by the key of its solution
 * @property {"" | "run" | "hint" | "finish" | "skip"} doing
 * @property {number} held the peg whose top disk the player has picked up, or 0
 * @property {{x: number, y: number} | null} pointer where that disk has been dragged to
 * @property {boolean} isHeldDown whether a key or the slider is held down
 * @property {string} wanted "download", or the id of a line to copy, until the offer is ready
 * @property {{line: string, word: string} | null} copied what a Copy button says for a while
 * @property {string} remark
 * @property {boolean} isIllegal whether the remark is about something that could not be done
 *
 * @typedef {object} Answers
 * @property {Solution | null} solution
 * @property {Moment | null} moment the board on show, which follows `after`
 * @property {Move | null} hint
 * @property {Advice | null} advice the last move that "Finish it for me" made
 * @property {Offer | null} offer
 * @property {boolean} isOfferDue
 * @property {Server | null} server
 * @property {boolean} isServerDue
 * @property {string} serverRefusal why the server did not describe itself when it was last asked
 * @property {{effect: string, reason: string} | null} outage
 *
 * @typedef {Place & Form & Activity & Answers} State
 * @typedef {(state: State) => State} Action
 */

const DEFAULT_FIELDS = { speed: "2", format: "csv", rules: "", after: "" };

/** Nearly every action stops what the page was doing, and puts back a disk that was picked up. */
export const AT_REST = /** @type {const} */ ({
  doing: "",
  held: 0,
  pointer: null,
  hint: null,
  advice: null,
  remark: "",
  isIllegal: false,
});

/** Returns the state of a page that has just been loaded.
 * @param {Place} place @param {State["games"]} games
 * @param {Query} fields text to keep in the fields that are not the puzzle's @returns {State} */
export function opened(place, games, fields) {
  return {
    ...place,
    ...AT_REST,
    fields: { ...DEFAULT_FIELDS, ...fields, ...fieldsOf(place.puzzle) },
    errors: {},
    isEdited: false,
    chosen: { puzzle: place.puzzle },
    refusedAt: "",
    errorToShow: "",
    waiting: [],
    games,
    isHeldDown: false,
    wanted: "",
    copied: null,
    solution: null,
    moment: null,
    offer: null,
    isOfferDue: false,
    server: null,
    isServerDue: true,
    serverRefusal: "",
    outage: null,
  };
}

/** Follows Back, Forward or a pasted link. Only a link replaces the range that was typed.
 * @param {Place} place @param {State["games"]} stored @returns {Action} */
export function returnTo(place, stored) {
  return (state) => {
    const range = place.isNewLink ? place.range : state.range;
    return opened({ ...place, range }, { ...state.games, ...stored }, state.fields);
  };
}

/** Returns the game of the puzzle on show. Until there is a puzzle, the address keeps its game.
 * @param {State} state */
export function gameOf({ solution, games, linked }) {
  return solution ? games[solution.key] : (linked ?? NEW_GAME);
}

/** @param {string} view @returns {Action} */
export function show(view) {
  return (state) => ({ ...state, ...AT_REST, view, visit: state.visit + 1, wanted: "" });
}

/** @type {Action} */
export function noteErrorShown(state) {
  return { ...state, errorToShow: "" };
}

// The server

/** @param {Server} server @returns {Action} */
export function learnServer(server) {
  return (state) => ({ ...state, server, isServerDue: false, serverRefusal: "" });
}

/** The message is kept apart from the form's errors, which each new puzzle clears.
 * @param {Refusal} refusal @returns {Action} */
export function refuseServer({ message }) {
  return (state) => ({ ...state, isServerDue: false, serverRefusal: message });
}

/** Asks again, since the server may have restarted with another gRPC port. @type {Action} */
export function recheckServer(state) {
  return { ...state, isServerDue: true };
}

/** @param {string} effect @param {string} reason @returns {Action} */
export function loseServer(effect, reason) {
  return (state) => ({ ...recheckServer(state), outage: { effect, reason } });
}
