/** Where a column's values go across the dependence plot, as shares of its width. */
import { extent, max, tickStep } from "d3-array";
import { along, axisOver, textWidth, ticksOf } from "../order/geometry";
import { type Column, spell, toEdit } from "./table";

const STRIP = 0.12; // the missing values' strip, on the left
const BINS = 30;

export type Ruler = ReturnType<typeof rulerOf>;

export function rulerOf(column: Column) {
  const { values, labels, kind } = column;
  const present = values.filter(Number.isFinite);
  const start = present.length < values.length ? STRIP + 0.12 : 0;
  const reach = axisOver(present.length ? (extent(present) as number[]) : [0]);
  // A round step, for the slider and the arrow keys. Whole numbers stay whole.
  const whole = present.every(Number.isInteger);
  const step = Math.max(whole ? 1 : 0, tickStep(reach.low, reach.high, 150));
  const axis =
    kind === "category"
      ? { low: -0.5, high: Math.max(1, labels.length) - 0.5 }
      : { low: tidy(Math.floor(reach.low / step) * step), high: tidy(Math.ceil(reach.high / step) * step) };
  const place = (value: number) =>
    Number.isFinite(value) ? start + (1 - start) * along(axis, value) : STRIP / 2;

  /** As `place`, but dots of one category, and missing ones, spread sideways to show their crowd. */
  function spread(value: number, row: number): number {
    const room = Number.isFinite(value) ? labels.length && (0.5 * (1 - start)) / labels.length : 0.6 * STRIP;
    return place(value) + room * (((0.5 + row * 0.618034) % 1) - 0.5);
  }

  const xs = values.map(spread);
  const bins = labels.length || BINS;
  const counts = new Array<number>(bins + 1).fill(0); // the last is for the missing
  for (const value of values) {
    counts[Number.isFinite(value) ? Math.min(bins - 1, Math.floor(along(axis, value) * bins)) : bins]!++;
  }
  const [tallest, pitch] = [max(counts)!, (1 - start) / bins];
  const bars = counts.map((count, bin) => ({
    x: bin < bins ? start + (bin + 0.5) * pitch : STRIP / 2,
    width: 0.8 * (bin < bins ? pitch : Math.min(pitch, STRIP)),
    height: count / tallest,
  }));

  /** The labels that fit under a plot `width` pixels wide. */
  function ticks(width: number): { share: number; label: string }[] {
    const room = (1 - start) * width;
    if (kind === "number") {
      return ticksOf(axis, room)
        .map(({ share, label }) => ({ share: start + (1 - start) * share, label }))
        .filter(({ label }) => !(whole && /\.\d*$/.test(label)));
    }
    const marked =
      kind === "date" ? [0.2, 0.8].map((at) => axis.low + at * (axis.high - axis.low)) : labels.keys();
    const named = [...marked].map((value) => ({ share: place(value), label: spell(toEdit(column, value)) }));
    const every = Math.ceil((named.length * textWidth("AAA")) / room);
    return named.filter((_, i) => i % every === 0);
  }
  return { axis, start, step, strip: start && STRIP, xs, spread, bars, ticks };
}

/** Without the stray last digits that sums of floats pick up. */
export function tidy(value: number): number {
  return +value.toPrecision(13);
}
