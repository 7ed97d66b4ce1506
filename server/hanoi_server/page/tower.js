// The picture of a board: pegs that can be pressed, and disks that lift, cross and drop.

import { byId, childrenOf, isInside, make, say } from "./dom.js";
import { counted, pegName } from "./words.js";

/** @import {Stacks} from "./boards.js" */
/** @import {Move} from "./server.js" */
/** @typedef {{left: string, bottom: string}} Spot */

/**
 * @typedef {object} Picture
 * @property {Stacks} stacks
 * @property {number} [target] the peg to call the goal
 * @property {number} [moved] the disk to outline
 * @property {number} [milliseconds] how long a disk takes to travel
 * @property {{held: number, pointer: {x: number, y: number} | null, hint: Move | null}} [hand]
 */

const MOST_DRAWN_DISKS = 64; // With more, each stack is drawn as one bar.
const STACK_HEIGHT = 80; // A full stack takes this percentage of the height, and disks cross above it.
const LIFTED = "86%";
const REACH_PIXELS = 48; // A drop still counts this far above or below the board.
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {HTMLElement} tower @param {Picture} picture */
export function drawTower(tower, picture) {
  const [pegs, disks] = childrenOf(tower, 2, () => make("div"));
  disks.ariaHidden = "true";
  drawPegs(pegs, picture, tower.id === "tower");
  const count = picture.stacks.flat().length;
  if (count > MOST_DRAWN_DISKS) drawPiles(disks, picture.stacks, count);
  else drawDisks(disks, picture, count);
}

/** Returns the peg at a point of the window, or 0. @param {{x: number, y: number}} point */
export function pegAt(point) {
  return boxesOf(".peg").findIndex((box) => isInside(point, box, 0, REACH_PIXELS)) + 1;
}

/** Returns the disk at a point of the window, or 0. @param {{x: number, y: number}} point
 * @param {number} [margin] how many pixels outside a disk still count */
export function diskAt(point, margin = 0) {
  return boxesOf(".disk:not(.pile)").findIndex((box) => isInside(point, box, margin, margin)) + 1;
}

/** @param {string} selector */
function boxesOf(selector) {
  const shapes = [...byId("tower").querySelectorAll(selector)];
  return shapes.map((shape) => shape.getBoundingClientRect());
}

/** @param {Element} row @param {Picture} picture @param {boolean} areButtons */
function drawPegs(row, { stacks, target, hand }, areButtons) {
  const create = () =>
    areButtons
      ? make("button", { className: "post peg" }, make("span"), make("b"), make("small"))
      : make("div", { className: "post", role: "img" }, make("span"), make("b"), make("small"));
  const arePiles = stacks.flat().length > MOST_DRAWN_DISKS;
  childrenOf(row, stacks.length, create).forEach((post, index) => {
    const peg = index + 1;
    const stack = stacks[index];
    const [pile, name, note] = post.children;
    const isPile = arePiles && stack.length;
    say(pile, isPile ? `${counted(stack.length, "disk")}\ntop ${stack.at(-1)}` : "");
    say(name, pegName(peg));
    say(note, peg === target ? " goal" : "");
    Object.assign(post, {
      value: peg,
      disabled: !hand,
      ariaLabel: `${name.textContent}${note.textContent}: ${describeStack(stack)}`,
      ariaPressed: hand ? String(peg === hand.held) : null,
    });
    post.classList.toggle("hint-from", peg === hand?.hint?.source);
    post.classList.toggle("hint-to", peg === hand?.hint?.target);
  });
}

/** @param {HTMLElement} layer @param {Picture} picture @param {number} count */
function drawDisks(layer, { stacks, moved, milliseconds = 0, hand }, count) {
  const thickness = Math.min(13, STACK_HEIGHT / count);
  const shapes = childrenOf(layer, count, () => make("div", {}, make("span")));
  const journeys = [];
  for (const [index, stack] of stacks.entries()) {
    const left = middleOf(index, stacks.length);
    for (const [level, disk] of stack.entries()) {
      const shape = shapes[disk - 1];
      shape.className = disk === moved ? "disk moved" : "disk";
      say(shape.children[0], String(disk));
      sizeUp(shape, (disk - 1) / Math.max(count - 1, 1), stacks.length, thickness);
      let spot = { left, bottom: `${level * thickness}%` };
      const isHeld = hand?.held === index + 1 && disk === stack.at(-1);
      if (isHeld) spot = hand.pointer ? spotAt(layer, hand.pointer) : { left, bottom: LIFTED };
      if (shape.dataset.spot !== JSON.stringify(spot)) journeys.push({ shape, spot });
    }
  }
  const isAnimated = journeys.length === 1 && !hand?.held && !stillness.matches;
  for (const { shape, spot } of journeys) travel(shape, spot, isAnimated ? milliseconds : 0);
}

/** Draws one bar a peg, as high as its share of the disks.
 * @param {HTMLElement} layer @param {Stacks} stacks @param {number} count */
function drawPiles(layer, stacks, count) {
  childrenOf(layer, stacks.length, () => make("div", {}, make("span"))).forEach((shape, index) => {
    const { length } = stacks[index];
    shape.className = "disk pile";
    const height = length ? 1 + ((STACK_HEIGHT - 8) * length) / count : 0;
    sizeUp(shape, 0.6, stacks.length, height);
    travel(shape, { left: middleOf(index, stacks.length), bottom: "0%" }, 0);
  });
}

/** @param {HTMLElement} shape @param {number} size from 0 to 1 @param {number} pegs
 * @param {number} height per cent */
function sizeUp(shape, size, pegs, height) {
  shape.style.setProperty("--hue", String(35 + 255 * size));
  Object.assign(shape.style, { width: `${(26 + 66 * size) / pegs}%`, height: `${height}%` });
}

/** @param {number} index the peg's, from 0 @param {number} pegs */
function middleOf(index, pegs) {
  return `${((index + 0.5) * 100) / pegs}%`;
}

/** @param {Element} layer @param {{x: number, y: number}} point @returns {Spot} */
function spotAt(layer, { x, y }) {
  const { left, bottom, width, height } = layer.getBoundingClientRect();
  const within = (/** @type {number} */ share) => `${Math.max(0, Math.min(share, 0.95)) * 100}%`;
  return { left: within((x - left) / width), bottom: within((bottom - y) / height) };
}

/** @param {HTMLElement} shape @param {Spot} spot @param {number} milliseconds */
function travel(shape, spot, milliseconds) {
  const before = { left: shape.style.left, bottom: shape.style.bottom };
  shape.dataset.spot = JSON.stringify(spot);
  for (const animation of shape.getAnimations()) animation.cancel();
  Object.assign(shape.style, spot);
  if (!milliseconds || !before.left) return;
  const path = [before, { ...before, bottom: LIFTED }, { ...spot, bottom: LIFTED }, spot];
  shape.animate(
    path.map((stop) => ({ ...stop, easing: "ease-in-out" })),
    milliseconds,
  );
}

/** @param {number[]} stack */
function describeStack(stack) {
  if (stack.length > 8) return `${counted(stack.length, "disk")}, with disk ${stack.at(-1)} on top`;
  return stack.length ? `from the bottom, disk ${stack.join(", ")}` : "empty";
}
