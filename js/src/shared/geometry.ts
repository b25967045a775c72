/** Where things go, with no reference to a page. */
import { extent, max, ticks } from "d3-array";
import { number } from "./format";

export interface Axis {
  low: number;
  high: number;
  /** A value that gets a tick, round or not. */
  named?: { value: number; label: string };
}

interface Tick {
  share: number;
  label: string;
}

/** The axis that holds these values, with a margin as a share of their span. It is never empty. */
export function axisOver(values: number[], margin = 0): Axis {
  const [low, high] = extent(values) as [number, number];
  if (low === high) return { low: low - (Math.abs(low) || 1), high: high + (Math.abs(high) || 1) };
  return { low: low === 0 ? 0 : low - margin * (high - low), high: high + margin * (high - low) };
}

/** How far along an axis a value lies, from 0 to 1. */
export function along({ low, high }: Axis, value: number): number {
  return (value - low) / (high - low);
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(3)}%`;
}

/** About how many pixels wide a text is at 14 px. Japanese characters are square. */
export function textWidth(text: string): number {
  return [...text].reduce((width, char) => width + (char >= "\u2e80" ? 14 : char < "[" ? 9.2 : 7.8), 0);
}

/** The axis's named value, and the round values that leave it room. */
export function ticksOf(axis: Axis, width: number): Tick[] {
  const round = roundTicks(axis, width);
  if (!axis.named) return round;
  const named = { share: along(axis, axis.named.value), label: axis.named.label };
  const isClear = ({ share, label }: Tick) =>
    Math.abs(share - named.share) * width > textWidth(named.label) + textWidth(label) / 2;
  return [...round.filter(isClear), named];
}

/** As many round values as can be labelled along `width` pixels without crowding. */
function roundTicks(axis: Axis, width: number): Tick[] {
  for (let wanted = Math.max(4, Math.min(7, Math.ceil(width / 60))); wanted > 0; wanted--) {
    const marks = ticks(axis.low, axis.high, wanted).map((value) => ({
      share: along(axis, value),
      label: number(value, 14),
    }));
    const gap = marks.length > 1 ? (marks[1]!.share - marks[0]!.share) * width : width;
    if (gap > 12 + (max(marks, ({ label }) => textWidth(label)) ?? 0)) return marks;
  }
  return [];
}

/** Which side of a bar has room for its label. All in pixels along a track `width` wide. */
export function labelSide(left: number, right: number, width: number, label: number, thick: boolean) {
  const roomRight = width - right > label;
  if (right - left > label && (thick || !roomRight)) return "inside";
  return roomRight || left < label ? "right" : "left";
}
