// The effects: what a state is waiting for, which is the server's answers and the clock.
//
// An effect starts when a state first needs it, and is cancelled as soon as a state does not. Its
// name holds everything that it depends on, so a late answer never overwrites a newer one.

import { replay } from "./boards.js";
import { byId } from "./dom.js";
import * as play from "./play.js";
import * as server from "./server.js";
import * as actions from "./state.js";

/** @import {Action, State} from "./state.js" */

/**
 * @typedef {object} Effect
 * @property {string} name
 * @property {(signal: AbortSignal) => Promise<Action>} run
 * @property {(refusal: server.Refusal) => Action} [refuse] if absent, a refusal counts as an outage
 */

const FINISHING_MS = 380;
/** @type {Map<string, AbortController>} */
const underWay = new Map();

/** @param {State} state @returns {Generator<Effect>} */
export function* effectsOf(state) {
  const { chosen, solution, moment, after, jump, doing, advice, fields } = state;
  if (state.isServerDue && state.view === "explore") {
    yield {
      name: "server",
      run: (signal) => server.describeServer(signal).then(actions.learnServer),
    };
  }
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
      // The name leaves out `after`. Otherwise dragging the slider would cancel every request.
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
      refuse: actions.refuseOffer,
    };
  }
  if (state.isDownloadWanted && state.offer && state.server && !state.outage) {
    yield { name: "download", run: download };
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
    yield { name: "hint", run: (signal) => advise(signal).then(play.giveHint) };
  }
  if (doing === "finish" || doing === "skip") {
    const pause = doing === "finish" ? FINISHING_MS : 0;
    yield {
      name: doing,
      run: (signal) =>
        Promise.all([advise(signal), sleep(pause)]).then(([next]) => play.followAdvice(next)),
    };
  }
}

/** @returns {Promise<Action>} */
async function download() {
  byId("download").click();
  return (state) => ({ ...state, isDownloadWanted: false });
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

/** Tries until the server answers.
 * @param {Effect} effect @param {AbortSignal} signal @param {(action: Action) => void} act */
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
