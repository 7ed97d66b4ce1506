// The effects: what a state is waiting for, such as the server's answers and the clock.
//
// An effect starts when a state first needs it, and is cancelled as soon as a state does not. Its
// name holds everything that it depends on, so a late answer never overwrites a newer one.

import * as explore from "./explore.js";
import { RANGE_FIELDS } from "./fields.js";
import { replay } from "./game.js";
import * as play from "./play.js";
import { accept, refusePuzzle } from "./puzzle.js";
import * as range from "./range.js";
import { queryText, Refusal } from "./requests.js";
import * as server from "./server.js";
import { gameOf, learnServer, loseServer, noteErrorShown, refuseServer } from "./state.js";
import { revealError } from "./steady.js";
import { copyLine, download } from "./takeaway.js";

/** @import {Solution} from "./server.js" */
/** @import {Action, State} from "./state.js" */

/**
 * @typedef {object} Effect
 * @property {string} name
 * @property {(signal: AbortSignal) => Promise<Action>} run
 * @property {(refusal: Refusal) => Action} [refuse] which every effect that asks the server has
 */

const FINISHING_MS = 380;
const COPIED_MS = 2000;
/** @type {Map<string, AbortController>} */
const underWay = new Map();

/** @param {State} state @returns {Generator<Effect>} */
export function* effectsOf(state) {
  const { view, chosen, solution, errorToShow, copied } = state;
  if (errorToShow) {
    const run = async () => {
      revealError(errorToShow);
      return noteErrorShown;
    };
    yield { name: `error ${errorToShow}`, run };
  }
  if (copied) yield afterPause(`copied ${copied.line}`, COPIED_MS, range.forgetCopy);
  if (state.isServerDue && view === "explore") {
    yield {
      name: "server",
      run: (signal) => server.describeServer(signal).then(learnServer),
      refuse: refuseServer,
    };
  }
  if (chosen) {
    yield {
      name: `puzzle ${queryText(chosen.puzzle)}`,
      run: (signal) => server.solve(chosen.puzzle, signal).then(accept),
      refuse: refusePuzzle,
    };
  } else if (solution) {
    yield* movingEffects(state, solution);
    if (view === "explore") yield* rangeEffects(state, solution);
    if (view === "play") yield* helpEffects(state, solution);
  }
}

/** @param {State} state @param {Solution} solution @returns {Generator<Effect>} */
function* movingEffects(state, solution) {
  const { moment, after, jump } = state;
  if (jump || (moment?.after !== after && state.view !== "play")) {
    const typed = jump || String(after);
    yield {
      // The name leaves out `after`. Otherwise dragging the slider would cancel every request.
      name: `moment ${state.visit} ${jump}`,
      run: (signal) => server.momentAt(solution, typed, moment, signal).then(explore.arrive),
      refuse: explore.refuseMove,
    };
  }
  if (state.doing === "run") {
    yield afterPause(`tick ${state.fields.speed}`, explore.pace(state).milliseconds, explore.tick);
  }
}

/** @param {State} state @param {Solution} solution @returns {Generator<Effect>} */
function* rangeEffects(state, solution) {
  const { fields, wanted, server: description } = state;
  if (state.isOfferDue && solution.total && description) {
    yield {
      name: `offer ${RANGE_FIELDS.map((id) => fields[id])}`,
      run: (signal) => server.offerOf(solution, fields, description, signal).then(range.makeOffer),
      refuse: range.refuseOffer,
    };
  }
  const offer = range.readyOffer(state);
  if (!offer || !wanted) return;
  const run = async () => {
    if (wanted !== "download")
      return range.noteTaken({ line: wanted, word: await copyLine(wanted) });
    // Download was pressed before the offer came, so its warning has not been seen.
    if (!offer.isEndless) download(offer);
    return range.noteTaken(null);
  };
  yield { name: wanted, run };
}

/** @param {State} state @param {Solution} solution @returns {Generator<Effect>} */
function* helpEffects(state, solution) {
  const { doing, advice } = state;
  if (!doing) return;
  /** @param {AbortSignal} signal */
  const run = async (signal) => {
    const asked = advice
      ? server.adviceAfter(advice.way, advice.move.number, signal)
      : server.adviceFor(solution, replay(gameOf(state), solution), signal);
    const [next] = await Promise.all([asked, sleep(doing === "finish" ? FINISHING_MS : 0)]);
    return doing === "hint" ? play.giveHint(next) : play.followAdvice(next);
  };
  yield { name: doing, run, refuse: play.refuseHelp };
}

/** @param {string} name @param {number} milliseconds @param {Action} action @returns {Effect} */
function afterPause(name, milliseconds, action) {
  return { name, run: () => sleep(milliseconds).then(() => action) };
}

/** Starts the effects that are new, and cancels those that are no longer listed.
 * @param {Effect[]} effects @param {(action: Action) => void} act */
export function runEffects(effects, act) {
  for (const [name, controller] of underWay) {
    if (effects.some((effect) => effect.name === name)) continue;
    controller.abort();
    underWay.delete(name);
  }
  for (const effect of effects) {
    if (underWay.has(effect.name)) continue;
    const controller = new AbortController();
    underWay.set(effect.name, controller);
    perform(effect, controller.signal, act);
  }
}

/** Tries until the server answers or refuses.
 * @param {Effect} effect @param {AbortSignal} signal @param {(action: Action) => void} act */
async function perform(effect, signal, act) {
  for (let delay = 250; !signal.aborted; delay = Math.min(2 * delay, 2000)) {
    const outcome = await attempt(effect, signal);
    if (signal.aborted) return;
    if (typeof outcome === "function") {
      underWay.delete(effect.name);
      act(outcome);
      return;
    }
    act(loseServer(effect.name, outcome.message));
    await sleep(delay);
  }
}

/** Returns the action that ends an effect, or the error that calls for another try.
 * @param {Effect} effect @param {AbortSignal} signal */
async function attempt({ run, refuse }, signal) {
  try {
    return await run(signal);
  } catch (error) {
    if (refuse && error instanceof Refusal) return refuse(error);
    return /** @type {Error} */ (error);
  }
}

/** @param {number} milliseconds */
function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
