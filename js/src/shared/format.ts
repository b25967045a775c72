/** Numbers and lists as people write them. */
import { type Amount, parseAmount, sum } from "./amount";

function withSign(x: number, size: string, signed: boolean): string {
  return (x < 0 ? "−" : signed && x > 0 ? "+" : "") + size;
}

function scientific(size: number, digits: number): string {
  return size
    .toExponential(digits - 1)
    .replace(/\.?0*e\+?/, "e")
    .replace("-", "−");
}

/** Thousands are marked from 10,000 up. */
function grouped(plain: string): string {
  return plain.replace(/^\d{5,}/, (digits) => digits.replace(/\B(?=(\d{3})+$)/g, ","));
}

/** One number by itself, to so many significant digits, with a true minus sign. */
export function number(x: number, digits = 4, signed = false): string {
  if (Number.isNaN(x)) return "missing";
  const size = Math.abs(x);
  if (size === Infinity) return withSign(x, "∞", signed);
  if (size >= 1e9 || (size > 0 && size < 1e-4)) return withSign(x, scientific(size, digits), signed);
  const rounded = size >= 10 ** digits ? Math.round(size) : +size.toPrecision(digits);
  return withSign(x, grouped(String(rounded)), signed);
}

/** "+0.52 ± 0.08", to the place of the error's first digit. Draws that all agree can't tell their error. */
export function estimate(value: number, error: number): string {
  if (error === 0) return `${number(value, 3, true)} ± ?`;
  const rounded = +error.toPrecision(1);
  // The scale at which a Notation ends on that place.
  return `${new Notation(317 * rounded).padded(value)} ± ${number(rounded)}`;
}

/** How one game's numbers are written: all to the same decimal place, so that sums can be followed. */
export class Notation {
  private readonly decimals: number;

  /** `scale` is the size of the differences that matter, such as the span of the payoffs. */
  constructor(
    private readonly scale: number,
    private readonly fractions = false,
  ) {
    this.decimals = scale > 0 ? Math.ceil(2.5 - Math.log10(scale)) : 2;
  }

  /** Short enough for a bar or a table. Only a true zero reads "0". */
  show(x: Amount, signed = false): string {
    const full = this.full(x, signed);
    return full.length > 13 ? this.rounded(+x, signed) : full;
  }

  /** For a sentence, which has room for every digit of a whole number or a fraction. */
  full(x: Amount, signed = false): string {
    if (typeof x !== "number") {
      const size = x.numerator < 0n ? x.times(-1n) : x;
      if (this.fractions && size.denominator > 1n) return withSign(+x, `${size}`, signed);
      const millionths = size.times(1_000_000n);
      if (millionths.denominator === 1n) {
        const digits = `${millionths}`.padStart(7, "0");
        const decimals = `.${digits.slice(-6)}`.replace(/\.?0*$/, "");
        return withSign(+x, grouped(digits.slice(0, -6)) + decimals, signed);
      }
      // Beside an exact 2.25, a 3.8 for 23/6 would pass for exact too.
      if (this.decimals >= 0) return this.rounded(+x, signed, Math.max(2, this.decimals));
    }
    return this.rounded(+x, signed);
  }

  /** Signed, and with its trailing zeros, for a figure that is no truer than its last place. */
  padded(x: number): string {
    const short = this.rounded(x, true);
    if (this.decimals < 1 || short.includes("e")) return short;
    const [units, decimals = ""] = short.split(".");
    return `${units}.${decimals.padEnd(this.decimals, "0")}`;
  }

  private rounded(x: number, signed: boolean, decimals = this.decimals): string {
    if (x === 0) return "0";
    const size = Math.abs(x);
    const digits = Math.min(15, Math.floor(Math.log10(size)) + 1 + decimals);
    if (digits < 1 || this.scale >= 1e7 || decimals > 6 || size >= 1e15) {
      return number(x, Math.max(1, digits), signed);
    }
    // Trailing zeros stay on a figure that was rounded (22.50), and go from one that wasn't (22.5).
    const fixed = size.toFixed(Math.max(0, decimals));
    const unrounded = +fixed === +size.toPrecision(13);
    return withSign(x, grouped(unrounded ? String(+fixed) : fixed), signed);
  }
}

/** Whether figures, as they are written, add up to a total as it is written. If not, say "rounded". */
export function addsUp(parts: string[], total: string): boolean {
  const written = sum(parts.map((part) => parseAmount(part)!));
  return parseAmount(total)!.equals(written);
}

/** For after a sign, where a negative figure needs brackets. */
export function operand(figure: string): string {
  return figure.startsWith("−") ? `(${figure})` : figure;
}

/** The probability that log-odds stand for. */
export function chance(logOdds: number): string {
  const percent = number(100 / (1 + Math.exp(-logOdds)), 3);
  return `${percent === "100" ? ">99.9" : percent}%`;
}

/** A count with all its digits. */
export function whole(amount: number): string {
  return grouped(String(amount));
}

export function capitalised(text: string): string {
  return text.replace(/^./, (first) => first.toUpperCase());
}

/** "1 order", "6 orders". */
export function count(amount: number, noun: string): string {
  return `${whole(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** The items with the commas and the "and" of "A, B and C" between them. */
export function listed<Item>(items: Item[]): (Item | string)[] {
  return items.flatMap((item, i) => (i === 0 ? [item] : [i === items.length - 1 ? " and " : ", ", item]));
}

export function braces(names: string[]): string {
  return names.length ? `{${names.join(", ")}}` : "∅";
}

/** A name cut to `length` characters, for where CSS can't do the cutting. */
export function clip(name: string, length: number): string {
  const characters = [...name];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : name;
}
