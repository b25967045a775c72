/** Where a column's values go across the dependence plot, as shares of its width. */
import { max, tickStep } from "d3-array";
import { along, axisOver, textWidth, ticksOf } from "../shared/geometry";
import { type Column, spell, toEdit } from "./table";

const STRIP = 0.12; // the missing values' strip, on the left
const BINS = 30;

export type Ruler = ReturnType<typeof rulerOf>;

export function rulerOf(column: Column) {
  const { values, labels, kind, whole } = column;
  const start = column.hasGaps ? 2 * STRIP : 0;
  const reach = axisOver(column.ends);
  // A round step for the slider. Whole numbers stay whole.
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
  // Categories, and a few whole numbers, get a bar each, centred on the value.
  const span = axis.high - axis.low;
  const overhang = kind !== "category" && whole && span <= BINS ? 0.5 : 0;
  const bins = kind === "category" || overhang ? span + 2 * overhang : BINS;
  const [first, pitch] = [axis.low - overhang, (span + 2 * overhang) / bins];
  const counts = new Array<number>(bins + 1).fill(0); // the last is for the missing
  for (const value of values) {
    counts[
      Number.isFinite(value) ? Math.max(0, Math.min(bins - 1, Math.floor((value - first) / pitch))) : bins
    ]!++;
  }
  const [tallest, thickness] = [max(counts)!, (0.8 * (1 - start) * pitch) / span];
  const bars = counts.map((count, bin) => ({
    x: place(bin < bins ? first + (bin + 0.5) * pitch : Number.NaN),
    width: bin < bins && !overhang ? thickness : Math.min(thickness, STRIP / 3),
    height: count / tallest,
  }));

  /** The labels that fit under a plot `width` pixels wide. Of too many categories, only `own` is named. */
  function ticks(width: number, own: number): { share: number; label: string }[] {
    const room = (1 - start) * width;
    if (kind === "number") {
      return ticksOf(axis, room)
        .map(({ share, label }) => ({ share: start + (1 - start) * share, label }))
        .filter(({ label }) => !(whole && /\.\d*$/.test(label)));
    }
    const fits = labels.length * textWidth("AAA") <= room;
    const categories = [...labels.keys()].filter((code) => fits || code === own);
    const marked = kind === "date" ? [0.2, 0.8].map((at) => axis.low + at * span) : categories;
    return marked.map((value) => ({ share: place(value), label: spell(toEdit(column, value)) }));
  }
  return { axis, start, step, strip: start && STRIP, xs, spread, bars, ticks };
}

/** Without the stray last digits that sums of floats pick up. */
function tidy(value: number): number {
  return +value.toPrecision(15);
}
