// The page without a document: its state, a browser's history and storage, and answers in the
// server's place.

import { entryFor, linkTo, readPlace } from "../../../server/hanoi_server/page/address.js";
import { allowedMoves, boardText } from "../../../server/hanoi_server/page/boards.js";
import { effectsOf } from "../../../server/hanoi_server/page/effects.js";
import * as explore from "../../../server/hanoi_server/page/explore.js";
import * as fields from "../../../server/hanoi_server/page/fields.js";
import { replay } from "../../../server/hanoi_server/page/game.js";
import * as play from "../../../server/hanoi_server/page/play.js";
import * as puzzle from "../../../server/hanoi_server/page/puzzle.js";
import * as range from "../../../server/hanoi_server/page/range.js";
import { keyOf } from "../../../server/hanoi_server/page/server.js";
import * as state from "../../../server/hanoi_server/page/state.js";
import { storedGames, storeGame } from "../../../server/hanoi_server/page/storage.js";

const actions = { ...state, ...puzzle, ...explore, ...range };

export { actions, fields, play };

const pegOf = (name) => Number(name) || name.toUpperCase().charCodeAt(0) - 64;

/** Returns a function that picks from a list, in the same way for the same seed. */
export function picker(seed) {
  let number = seed;
  return (list) => {
    number = (number * 48_271) % 2_147_483_647;
    return list[number % list.length];
  };
}

/** Returns what the server would answer. Only `total` is rough: it is a tower's on three pegs. */
export function solutionOf(puzzle) {
  const disks = Number(puzzle.disks);
  const pegs = Number(puzzle.pegs ?? 3);
  const rules = puzzle.rules ?? "classic";
  const tower = Array.from({ length: disks }, (_, index) => disks - index);
  const board = (text, peg) =>
    text
      ? text.split("/").map((stack) => (stack ? stack.split(",").map(Number) : []))
      : Array.from({ length: pegs }, (_, index) => (index + 1 === peg ? tower : []));
  const source = pegOf(puzzle.source ?? "A");
  const usualTarget = source === pegs ? 1 : pegs;
  const start = board(puzzle.start, source);
  const goal = board(puzzle.goal, puzzle.target ? pegOf(puzzle.target) : usualTarget);
  const checked = { disks, pegs, rules, start, goal };
  return {
    ...checked,
    puzzle,
    key: keyOf(checked),
    allowed: allowedMoves(rules, pegs),
    total: 2n ** BigInt(disks) - 1n,
    isProven: true,
    opening: { after: 0n },
  };
}

function answerTo(puzzle) {
  const refuse = (parameter) => actions.refusePuzzle({ parameter, message: `bad ${parameter}` });
  if (puzzle.pegs < 3) return refuse("pegs");
  const solution = solutionOf(puzzle);
  const { start, disks, pegs } = solution;
  const fits = start.length === pegs && start.flat().length === disks;
  return fits ? actions.accept(solution) : refuse("start");
}

class Storage {
  setItem(name, text) {
    this[name] = text;
  }

  removeItem(name) {
    delete this[name];
  }
}

export class Tab {
  #history;
  #index = 0;
  #storage;

  /** A `storage` of null throws when it is used, as a forbidden one does. */
  constructor(link = "", storage = new Storage()) {
    this.#history = [{ link, entry: null }];
    this.#storage = storage;
    this.reload();
  }

  get link() {
    return linkTo(this.state);
  }

  get game() {
    return actions.gameOf(this.state);
  }

  get now() {
    return replay(this.game, this.state.solution);
  }

  get board() {
    return boardText(this.now.stacks);
  }

  /** Lists the first word of each effect's name. */
  get effects() {
    return [...effectsOf(this.state)].map(({ name }) => name.split(" ")[0]);
  }

  /** Acts, while the server says nothing. */
  act(...list) {
    globalThis.sessionStorage = this.#storage;
    for (const action of list) {
      this.state = action(this.state);
      storeGame(this.state);
      if (this.state.jump) continue;
      const present = this.#history[this.#index];
      const { entry, isStep } = entryFor(this.state, present.entry, this.link === present.link);
      if (isStep) this.#push({ link: this.link, entry });
      else this.#history[this.#index] = { link: this.link, entry };
    }
    return this;
  }

  /** Answers every question about a puzzle or a board. */
  settle() {
    while (this.state.chosen || this.effects.includes("moment")) {
      const { chosen, jump, after } = this.state;
      const moment = { after: jump ? BigInt(jump) : after };
      this.act(chosen ? answerTo(chosen.puzzle) : actions.arrive(moment));
    }
    return this;
  }

  press(...list) {
    for (const action of list) this.act(actions.whenReady(action)).settle();
    return this;
  }

  keys(letters) {
    return this.press(...[...letters].map((letter) => play.press(pegOf(letter))));
  }

  enter(id, text) {
    return this.act(actions.type(id, text), actions.choose).settle();
  }

  show(view) {
    return this.act(actions.show(view)).settle();
  }

  /** -1 is Back, and 1 is Forward. An entry of another document is loaded afresh. */
  go(step, isAnotherDocument = false) {
    if (!this.#history[this.#index + step]) return this;
    this.#index += step;
    if (isAnotherDocument) return this.reload();
    return this.act((state) => actions.returnTo(this.#place(), storedGames())(state)).settle();
  }

  /** Loads a link in this tab, but leaves the server's answers to `settle`. */
  paste(link) {
    this.#push({ link, entry: null });
    return this.#load();
  }

  reload() {
    return this.#load().settle();
  }

  #load() {
    return this.act(() => actions.opened(this.#place(), storedGames(), {}));
  }

  #push(record) {
    this.#index += 1;
    this.#history.splice(this.#index, Infinity, record);
  }

  #place() {
    const { link, entry } = this.#history[this.#index];
    return readPlace(new URL(link, "http://127.0.0.1/"), entry);
  }
}
