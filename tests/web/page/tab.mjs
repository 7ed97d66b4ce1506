// The page without a document: its state, a browser's history, and answers in the server's place.

import { linkTo, readPlace } from "../../../server/hanoi_server/page/address.js";
import { allowedMoves, boardText, replay } from "../../../server/hanoi_server/page/boards.js";
import { effectsOf } from "../../../server/hanoi_server/page/effects.js";
import * as play from "../../../server/hanoi_server/page/play.js";
import * as actions from "../../../server/hanoi_server/page/state.js";

export { actions, play };

const pegOf = (name) => Number(name) || name.toUpperCase().charCodeAt(0) - 64;

/** What the server would answer. Only `total` is rough: it is that of a tower on three pegs. */
export function solutionOf(puzzle) {
  const [disks, pegs, rules] = [+puzzle.disks, +(puzzle.pegs ?? 3), puzzle.rules ?? "classic"];
  const tower = Array.from({ length: disks }, (_, index) => disks - index);
  const board = (text, peg) =>
    text
      ? text.split("/").map((stack) => (stack ? stack.split(",").map(Number) : []))
      : Array.from({ length: pegs }, (_, index) => (index + 1 === peg ? tower : []));
  const source = pegOf(puzzle.source ?? "A");
  const start = board(puzzle.start, source);
  const goal = board(puzzle.goal, pegOf(puzzle.target ?? (source === pegs ? "A" : `${pegs}`)));
  const [allowed, total] = [allowedMoves(rules, pegs), 2n ** BigInt(disks) - 1n];
  return { puzzle, disks, pegs, rules, allowed, start, goal, total, isProven: true };
}

function answerTo(puzzle) {
  const refuse = (parameter) => actions.refusePuzzle({ parameter, message: `bad ${parameter}` });
  if (puzzle.pegs < 3) return refuse("pegs");
  const solution = solutionOf(puzzle);
  const { start, disks, pegs } = solution;
  const fits = start.length === pegs && start.flat().length === disks;
  return fits ? actions.accept(solution) : refuse("start");
}

export class Tab {
  #entries;
  #index = 0;

  constructor(link = "") {
    this.#entries = [{ link }];
    this.reload();
  }

  get link() {
    return linkTo(this.state);
  }

  get now() {
    return replay(this.state.game, this.state.solution);
  }

  get board() {
    return boardText(this.now.stacks);
  }

  /** The first word of each effect's name. */
  get effects() {
    return [...effectsOf(this.state)].map(({ name }) => name.split(" ")[0]);
  }

  /** Acts, while the server says nothing. */
  act(...list) {
    for (const action of list) {
      this.state = action(this.state);
      const { visit, round, jump } = this.state;
      const entry = { visit, round, ...this.#entries[this.#index] };
      if (jump) continue;
      if (visit === entry.visit || this.link === entry.link) {
        this.#entries[this.#index] = { ...entry, link: this.link };
      } else {
        this.#entries.splice(++this.#index, Infinity, { visit, round, link: this.link });
      }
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

  /** -1 is Back, and 1 is Forward. */
  go(step) {
    if (!this.#entries[this.#index + step]) return this;
    this.#index += step;
    return this.act(actions.returnTo(this.#place())).settle();
  }

  reload() {
    return this.act(() => actions.opened(this.#place())).settle();
  }

  #place() {
    const entry = this.#entries[this.#index];
    return readPlace(new URL(entry.link, "http://127.0.0.1/"), entry);
  }
}
