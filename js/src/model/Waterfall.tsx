/** One row: its values, and the shares that lead from the average to its prediction. */
import { cumsum } from "d3-array";
import { Grid, Ticks } from "../shared/Axis";
import { chance } from "../shared/format";
import { along, axisOver, labelSide, percent, textWidth } from "../shared/geometry";
import { useWidth } from "../shared/measure";
import { signColour } from "../shared/players";
import { Fields } from "./Field";
import type { Feature } from "./table";
import type { Tour } from "./useTour";

export function Waterfall({ tour, openOrders }: { tour: Tour; openOrders(feature: string): void }) {
  const { table, split, original } = tour;
  const [track, width] = useWidth(250);
  const totalsOf = (shares: number[]) => [...cumsum([table.base, ...shares])];
  const totals = totalsOf(split.shares);
  const reach = axisOver([...totals, ...totalsOf(original.shares)], 0.03);
  const axis = { ...reach, high: reach.high + Math.min(1, 56 / width) * (reach.high - reach.low) }; // for labels

  function bar(from: number, to: number, label: string, kind = "") {
    const [left, right] = [along(axis, Math.min(from, to)), along(axis, Math.max(from, to))];
    return (
      <span
        class={`sw-share ${kind}`}
        data-side={labelSide(left * width, right * width, width + 14, textWidth(label), false)}
        style={{ left: percent(left), width: percent(right - left) }}
      >
        <span class="sw-bar-label">{label}</span>
      </span>
    );
  }
  const end = (name: string, total: number, was = total) => (
    <div class="sw-line sw-total">
      <span class="sw-feature">
        {name}
        {table.logOdds && <span title="The probability that these log-odds stand for">{chance(total)}</span>}
      </span>
      <div class="sw-track">
        {Math.abs(along(axis, was) - along(axis, total)) * width > 110 &&
          bar(was, was, `was ${table.notation.show(was)}`, "sw-was")}
        {bar(total, total, table.notation.show(total))}
      </div>
    </div>
  );

  return (
    <div class="sw-waterfall" data-settled={tour.settled}>
      <div class="sw-cap">
        <RowPicker tour={tour} />
        <span class="sw-heading">
          {split.errors ? "Estimates" : "Shares"} <span class="sw-hint">(click a bar)</span>
        </span>
      </div>
      <div class="sw-lines">
        <div class="sw-track" ref={track}>
          <Grid axis={axis} width={width} />
          <i class="sw-average" style={{ left: percent(along(axis, table.base)) }} />
        </div>
        {end("average", table.base)}
        {table.features.map((feature, line) => {
          const share = split.shares[line]!;
          const label = table.notation.show(share, true);
          return (
            <div key={feature.name} class="sw-line" data-chosen={line === tour.line}>
              <FeatureName tour={tour} feature={feature} />
              <Fields tour={tour} feature={feature} />
              <button
                type="button"
                class="sw-track"
                style={{ "--colour": signColour(share) }}
                aria-label={`${label} from ${feature.name}: show its orders`}
                onClick={() => openOrders(feature.name)}
              >
                {bar(totals[line]!, totals[line + 1]!, label)}
              </button>
            </div>
          );
        })}
        {end("prediction", split.prediction, original.prediction)}
      </div>
      <Ticks axis={axis} width={width} />
    </div>
  );
}

export function FeatureName({ tour, feature }: { tour: Tour; feature: Feature }) {
  const { name } = feature;
  return (
    <button
      type="button"
      class="sw-feature"
      title={name}
      aria-pressed={feature === tour.feature}
      onClick={() => tour.pick(tour.row, name)}
    >
      {name}
    </button>
  );
}

function RowPicker({ tour: { table, row, pick } }: { tour: Tour }) {
  const rows = table.predictions.length;
  const step = (by: number, label: string, sign: string) => (
    <button type="button" aria-label={label} title={label} onClick={() => pick((row + by + rows) % rows)}>
      {sign}
    </button>
  );
  return (
    <div class="sw-stepper">
      <span class="sw-heading">Row</span>
      {step(-1, "Previous row", "‹")}
      <input
        type="number"
        class="sw-field"
        aria-label="Row"
        min={0}
        max={rows - 1}
        required
        value={row}
        onInput={({ currentTarget: box }) => box.validity.valid && pick(box.valueAsNumber)}
        onBlur={({ currentTarget: box }) => Object.assign(box, { value: row })}
      />
      {step(1, "Next row", "›")}
    </div>
  );
}
