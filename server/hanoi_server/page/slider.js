// The slider. It has a notch for each move, or MOST_NOTCHES if there are more moves than that.

import { byId } from "./dom.js";

/** @import {State} from "./state.js" */

const MOST_NOTCHES = 10_000n;

/** While a puzzle is on its way, the slider has the most notches, which suit any puzzle.
 * @param {State} state */
export function drawSlider({ chosen, solution, after }) {
  const slider = byId("slider", HTMLInputElement);
  const isKnown = solution && !chosen;
  slider.max = String(isKnown ? notchAt(solution.total, solution.total) : MOST_NOTCHES);
  slider.value = String(isKnown ? notchAt(after, solution.total) : 0);
}

/** Returns the move at a notch. The middle notch is the middle move: for 64 disks, 2^63.
 * @param {bigint} notch @param {bigint} notches how many the slider had when it was moved
 * @param {bigint} total */
export function afterNotch(notch, notches, total) {
  if (!notches) return 0n;
  if (total > MOST_NOTCHES) return (notch * (total + 1n)) / notches;
  return (notch * total + notches / 2n) / notches;
}

/** Reverses `afterNotch`. Only the last move has the last notch.
 * @param {bigint} after @param {bigint} total */
function notchAt(after, total) {
  if (total <= MOST_NOTCHES) return after;
  const notch = (after * MOST_NOTCHES + total) / (total + 1n);
  return after < total && notch === MOST_NOTCHES ? notch - 1n : notch;
}
