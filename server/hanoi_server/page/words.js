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
  return String(number) === "1" ? `1 ${noun}` : `${grouped(number)} ${noun}s`;
}

/** @param {bigint} seconds */
export function duration(seconds) {
  if (seconds >= 10n ** 15n * YEAR) return `10^${String(seconds / YEAR).length - 1} years`;
  for (const [unit, worth] of UNITS) {
    const rounded = (seconds + worth / 2n) / worth;
    if (seconds >= 2n * worth) return `${grouped(rounded)} ${unit}`;
  }
  return counted(seconds, "second");
}

/** @param {bigint} bytes */
export function size(bytes) {
  if (bytes < 1000n) return counted(bytes, "byte");
  const digits = String(bytes).length;
  const power = Math.floor((digits - 1) / 3);
  const unit = ["kB", "MB", "GB", "TB", "PB", "EB"][power - 1];
  if (!unit) return `10^${digits - 1} bytes`;
  const amount = Number(bytes) / 1000 ** power;
  return `${Number(amount.toPrecision(3))} ${unit}`;
}

/** Returns the largest power of 2 among the moves, as one would type it. @param {bigint} total */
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

/** Returns a message with a capital letter and a full stop. @param {string} message */
export function sentence(message) {
  const text = message.replace(/\.$/, "");
  return text && `${text[0].toUpperCase()}${text.slice(1)}.`;
}
