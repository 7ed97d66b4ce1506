// Numbers, times, sizes and moves as text for people.

const YEAR = 31_557_600n;
/** @type {[string, bigint][]} */
const UNITS = [
  ["billion years", 10n ** 9n * YEAR],
  ["million years", 10n ** 6n * YEAR],
  ["years", YEAR],
  ["days", 86_400n],
  ["hours", 3_600n],
  ["minutes", 60n],
];

/** A number of over 30 digits is cut to its two ends. @param {bigint | number} number */
export function grouped(number) {
  const digits = String(number);
  if (digits.length <= 30) return number.toLocaleString("en");
  return `${digits.slice(0, 6)}…${digits.slice(-6)} (${digits.length.toLocaleString("en")} digits)`;
}

/** @param {bigint | number} number @param {string} noun */
export function counted(number, noun) {
  return `${grouped(number)} ${noun}${String(number) === "1" ? "" : "s"}`;
}

/** @param {bigint} seconds */
export function duration(seconds) {
  if (seconds >= 10n ** 15n * YEAR) return `10^${String(seconds / YEAR).length - 1} years`;
  const unit = UNITS.find(([, worth]) => seconds >= 2n * worth);
  if (!unit) return counted(seconds, "second");
  return `${grouped((seconds + unit[1] / 2n) / unit[1])} ${unit[0]}`;
}

/** @param {bigint} bytes */
export function size(bytes) {
  if (bytes < 1000n) return counted(bytes, "byte");
  const digits = String(bytes).length;
  const power = Math.floor((digits - 1) / 3);
  const unit = ["kB", "MB", "GB", "TB", "PB", "EB"][power - 1];
  if (!unit) return `10^${digits - 1} bytes`;
  return `${Number((Number(bytes) / 1000 ** power).toPrecision(3))} ${unit}`;
}

/** The largest power of 2 among the moves, as one would type it. @param {bigint} total */
export function exampleMove(total) {
  return total > 1n ? `2^${total.toString(2).length - 1}` : "last";
}

/** @param {number} peg */
export function pegName(peg) {
  return String.fromCharCode(64 + peg);
}

/** @param {string} letter */
export function pegNumber(letter) {
  return letter.toUpperCase().charCodeAt(0) - 64;
}

/** @param {{disk: number, source: number, target: number}} move */
export function describeMove({ disk, source, target }) {
  return `disk ${disk} from ${pegName(source)} to ${pegName(target)}`;
}

/** A message from the server as a sentence. Advice about URLs is dropped, and "position 8" becomes
 * "move 8", to match the field "Go to move".
 * @param {string} message */
export function sentence(message) {
  const text = message.replace(/; in a URL.*|\.$/, "").replace(/^position/, "move");
  return text && `${text[0].toUpperCase()}${text.slice(1)}.`;
}
