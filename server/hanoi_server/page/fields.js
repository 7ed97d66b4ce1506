// The form's fields: the puzzle that they spell, and examples and errors in the form's own terms.

import { allowedMoves, makeBoard } from "./boards.js";
import { exampleMove, sentence } from "./words.js";

/** @import {Query} from "./requests.js" */
/** @import {State} from "./state.js" */

export const PUZZLE_FIELDS = ["disks", "pegs", "named-rules", "rules", "start", "goal"];
export const RANGE_FIELDS = ["first", "last", "format"];
const NAMED_RULES = ["classic", "cyclic", "adjacent"];
const LONGEST_EXAMPLE_STACK = 10;

/** @param {Query} puzzle @returns {Query} */
export function fieldsOf({ disks, pegs = "3", rules = "classic", source, target, start, goal }) {
  const fields = { disks, pegs, start: start ?? source ?? "", goal: goal ?? target ?? "" };
  if (NAMED_RULES.includes(rules)) return { ...fields, "named-rules": rules };
  return { ...fields, "named-rules": "own", rules };
}

/** Returns the puzzle in the fields, without the parameters that have their default.
 * @param {Query} fields */
export function puzzleOf(fields) {
  /** @type {Query} */
  const puzzle = { disks: fields.disks };
  if (fields.pegs !== "3") puzzle.pegs = fields.pegs;
  const rules = fields["named-rules"] === "own" ? fields.rules.trim() : fields["named-rules"];
  if (rules !== "classic") puzzle.rules = rules;
  for (const [boardName, pegName] of Object.entries({ start: "source", goal: "target" })) {
    const typed = fields[boardName].trim();
    const isPeg = /^\w{1,2}$/.test(typed);
    if (typed) puzzle[isPeg ? pegName : boardName] = typed;
  }
  return puzzle;
}

/** Returns the size in the fields, or the nearest one that a puzzle can have. @param {Query} fields */
export function sizeOf(fields) {
  return { disks: clamped(fields.disks, 0, 10_000), pegs: clamped(fields.pegs, 3, 15) };
}

/** @param {string} text @param {number} least @param {number} most */
function clamped(text, least, most) {
  const number = Math.floor(Number(text)) || least;
  return Math.min(Math.max(number, least), most);
}

/** Returns a list of moves that suits the pegs: one way round, and a short cut.
 * @param {Query} fields */
export function exampleRules(fields) {
  const moves = [...allowedMoves("cyclic", sizeOf(fields).pegs), "AC"];
  return moves.sort().join();
}

/** Returns a board of the size in the fields. A long stack has its middle left out.
 * @param {Query} fields */
export function exampleBoard(fields) {
  const { disks, pegs } = sizeOf(fields);
  const stacks = makeBoard(disks, pegs, (disk) => Math.max(4 - disk, 1));
  const texts = stacks.map((stack) =>
    stack.length > LONGEST_EXAMPLE_STACK ? `${stack[0]},${stack[1]},…,${stack.at(-1)}` : `${stack}`,
  );
  return texts.join("/");
}

/** Returns the server's message as a sentence, with the form's names and examples that fit.
 * @param {string} message @param {State} state */
export function inFormTerms(message, { fields, solution }) {
  const board = exampleBoard(fields);
  const move = solution ? `${exampleMove(solution.total)}, last or last-1` : "last";
  const reworded = message
    .replace(/; in a URL.*/, "")
    .replace(/^source peg/, "start peg")
    .replace(/^target peg/, "goal peg")
    .replace(/^position/, "move")
    .replace(/\b(a|the) position\b/, "$1 board")
    .replace(/(bottom to top, like) .*/, `$1 ${board}`)
    .replace(/(include the empty ones): .*/, `$1, as in ${board}`)
    .replace(/(allowed moves, such as) [A-Z,]+/, `$1 ${exampleRules(fields)}`)
    .replace(/(write it like) .*/, `$1 1, ${move}`);
  return sentence(reworded);
}
