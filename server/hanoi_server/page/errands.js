// What a state is waiting for: the server's answers, and the clock.
//
// An errand starts when a state first calls for it, and is dropped as soon as one does not. Its name
// says what it depends on, so a late answer never overwrites a newer one.

import { replay } from "./boards.js";
import * as server from "./server.js";
import * as actions from "./state.js";

/** @import {Action, State} from "./state.js" */

/**
 * @typedef {object} Errand
 * @property {string} name
 * @property {(signal: AbortSignal) => Promise<Action>} run
 * @property {(refusal: server.Refusal) => Action} [refuse] without it, a refusal is an outage
 */

const FINISHING_MS = 380;
/** @type {Map<string, AbortController>} */
const underWay = new Map();

/** @param {State} state @returns {Generator<Errand>} */
export function* errandsOf(state) {
  const { chosen, solution, moment, after, jump, doing, advice, fields } = state;
  if (chosen) {
    yield {
      name: `puzzle ${server.queryText(chosen.puzzle)}`,
      run: (signal) => server.solve(chosen.puzzle, signal).then(actions.accept),
      refuse: actions.refusePuzzle,
    };
  }
  if (chosen || !solution) return;
  if (jump || (moment?.after !== after && state.view !== "play")) {
    yield {
      // Not named by `after`: a board on its way must arrive, or a steady drag would draw none.
      name: `moment ${state.visit} ${jump}`,
      run: (signal) =>
        server.momentAt(solution, jump || String(after), moment, signal).then(actions.arrive),
      refuse: jump || moment ? actions.refuseMove : undefined,
    };
  }
  if (state.isOfferDue && solution.total && state.view === "explore") {
    yield {
      name: `offer ${actions.RANGE_FIELDS.map((id) => fields[id])}`,
      run: (signal) => server.offerOf(solution, fields, signal).then(actions.makeOffer),
      refuse: (refusal) => actions.makeOffer(null, refusal),
    };
  }
  if (doing === "run") {
    const { milliseconds } = actions.pace(state);
    yield { name: `tick ${fields.speed}`, run: () => sleep(milliseconds).then(() => actions.tick) };
  }
  /** @param {AbortSignal} signal */
  const advise = (signal) =>
    advice
      ? server.adviceAfter(advice.way, advice.move.number, signal)
      : server.adviceFor(solution, replay(state.game, solution), signal);
  if (doing === "hint") {
    yield { name: "hint", run: (signal) => advise(signal).then(actions.giveHint) };
  }
  if (doing === "finish") {
    yield {
      name: "finish",
      run: (signal) =>
        Promise.all([advise(signal), sleep(FINISHING_MS)]).then(([next]) =>
          actions.finishOne(next),
        ),
    };
  }
}

/** Starts those that are new, and drops all others.
 * @param {Errand[]} errands @param {(action: Action) => void} act */
export function pursue(errands, act) {
  for (const [name, controller] of underWay) {
    if (errands.some((errand) => errand.name === name)) continue;
    controller.abort();
    underWay.delete(name);
  }
  for (const errand of errands) {
    if (underWay.has(errand.name)) continue;
    const controller = new AbortController();
    underWay.set(errand.name, controller);
    perform(errand, controller.signal, act);
  }
}

/** Tries until the server answers.
 * @param {Errand} errand @param {AbortSignal} signal @param {(action: Action) => void} act */
async function perform({ name, run, refuse }, signal, act) {
  for (let delay = 250; !signal.aborted; delay = Math.min(2 * delay, 2000)) {
    const outcome = await run(signal).catch((error) =>
      refuse && error instanceof server.Refusal ? refuse(error) : /** @type {Error} */ (error),
    );
    if (signal.aborted) return;
    if (typeof outcome === "function") {
      underWay.delete(name);
      return act(outcome);
    }
    act(actions.loseServer(name, outcome.message));
    await sleep(delay);
  }
}

/** @param {number} milliseconds */
function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
