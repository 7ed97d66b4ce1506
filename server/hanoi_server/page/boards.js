// Boards, and which moves are legal on them. Pegs count from 1.

import { pegName, pegNumber } from "./words.js";

/** @typedef {number[][]} Stacks each peg's disks, from bottom to top */

/** @param {Stacks} stacks */
export function boardText(stacks) {
  return stacks.join("/");
}

/** @param {number} source @param {number} target */
export function moveText(source, target) {
  return pegName(source) + pegName(target);
}

/** @param {string} text such as "AC" or "ac" */
export function readMove(text) {
  return { source: pegNumber(text[0]), target: pegNumber(text[1]) };
}

/** @param {number} disks @param {number} pegs @param {(disk: number) => number} pegOf */
export function makeBoard(disks, pegs, pegOf) {
  const stacks = Array.from({ length: pegs }, () => /** @type {number[]} */ ([]));
  for (let disk = disks; disk > 0; disk--) stacks[pegOf(disk) - 1]?.push(disk);
  return stacks;
}

/** Returns a random board, as text. @param {number} disks @param {number} pegs
 * @param {Stacks[]} avoid at most two boards not to return */
export function randomBoard(disks, pegs, avoid) {
  const avoided = disks > 0 ? avoid.map(boardText) : [];
  const randomPeg = () => 1 + Math.floor(Math.random() * pegs);
  for (;;) {
    const text = boardText(makeBoard(disks, pegs, randomPeg));
    if (!avoided.includes(text)) return text;
  }
}

/** Of the pegs 1, 2 and 3, returns the one that is neither of these.
 * @param {number} one @param {number} other */
export function thirdPeg(one, other) {
  return 6 - one - other;
}

/** Returns the peg that holds every disk, or 0. @param {Stacks} stacks */
export function towerPeg(stacks) {
  const used = stacks.filter((stack) => stack.length);
  return used.length === 1 ? stacks.indexOf(used[0]) + 1 : 0;
}

/** @param {Stacks} stacks @param {number} source @param {number} target @returns {Stacks} */
export function afterMove(stacks, source, target) {
  const next = [...stacks];
  next[source - 1] = stacks[source - 1].slice(0, -1);
  next[target - 1] = [...stacks[target - 1], ...stacks[source - 1].slice(-1)];
  return next;
}

/** Returns the peg pairs, such as "AB", that a disk may move between.
 * @param {string} rules as the server writes them @param {number} pegs */
export function allowedMoves(rules, pegs) {
  /** @type {Record<string, (source: number, target: number) => boolean>} */
  const named = {
    classic: (source, target) => source !== target,
    cyclic: (source, target) => target === (source % pegs) + 1,
    adjacent: (source, target) => Math.abs(source - target) === 1,
  };
  if (!named[rules]) return rules.split(",");
  const all = Array.from({ length: pegs }, (_, index) => index + 1);
  return all.flatMap((source) =>
    all.filter((target) => named[rules](source, target)).map((target) => moveText(source, target)),
  );
}

/** Returns why a move is illegal, or "".
 * @param {Stacks} stacks @param {string[]} allowed @param {number} source @param {number} target */
export function whyIllegal(stacks, allowed, source, target) {
  if (!allowed.includes(moveText(source, target))) {
    return `These rules do not allow a move from ${pegName(source)} to ${pegName(target)}.`;
  }
  const disk = stacks[source - 1].at(-1);
  const under = stacks[target - 1].at(-1);
  if (!disk) return `Peg ${pegName(source)} is empty.`;
  return under && under < disk ? `Disk ${disk} cannot go on the smaller disk ${under}.` : "";
}

/** Returns null unless the text is a legal board of this size.
 * @param {string} text @param {number} disks @param {number} pegs */
export function readBoard(text, disks, pegs) {
  const listed = text.split("/").map((stack) => (stack.match(/\d+/g) ?? []).map(Number));
  const pegOf = new Map();
  for (const [index, stack] of listed.entries()) {
    for (const disk of stack) pegOf.set(disk, index + 1);
  }
  const stacks = makeBoard(disks, pegs, (disk) => pegOf.get(disk) ?? 0);
  const isWhole = stacks.flat().length === disks;
  return isWhole && boardText(stacks) === boardText(listed) ? stacks : null;
}
