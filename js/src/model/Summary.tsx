/** Every row's shares, as a swarm on each feature's line. */
import { useMemo } from "preact/hooks";
import { Grid, Ticks } from "../shared/Axis";
import { along, percent } from "../shared/geometry";
import { useWidth } from "../shared/measure";
import { bySize, type Cloud, Dots, grey, RampKey } from "./Dots";
import type { Table } from "./table";
import type { Tour } from "./useTour";
import { FeatureName } from "./Waterfall";

function swarmsOf({ features, shareAxis }: Table): Cloud[] {
  return features.map(({ shares, heights, columns }) => ({
    xs: shares.map((share) => along(shareAxis, share)),
    ys: shares.map((_, row) => (1 + heights.getInt8(row) / 127) / 2),
    paint: columns.length > 1 ? grey : bySize(columns[0]!),
  }));
}

export function Summary({ tour, lineHeight, scrolls }: { tour: Tour; lineHeight: number; scrolls: boolean }) {
  const { table } = tour;
  const [track, width] = useWidth(0);
  const swarms = useMemo(() => swarmsOf(table), [table]);
  const axis = table.shareAxis;
  const labelRoom = 1.25 * width; // Ticks are smaller than the text they are measured as; a lone 0 gives no scale.
  return (
    <div class="sw-summary">
      <div class="sw-cap">
        <span class="sw-heading">All rows (click a dot)</span>
      </div>
      <div class="sw-lines">
        <div class="sw-track" ref={track} {...tour.walk("Summary plot", tour.feature.shares)}>
          <Grid axis={axis} width={labelRoom} />
          <i class="sw-nought" style={{ left: percent(along(axis, 0)) }} />
        </div>
        <div class="sw-line sw-keys">
          value <RampKey low="low" high="high" />
        </div>
        {table.features.map((feature, line) => {
          const cloud = swarms[line]!;
          const x = along(axis, tour.split.shares[line]!);
          const pick = (chosen: number) => tour.pick(chosen, feature.name);
          return (
            <div key={feature.name} class="sw-line" data-chosen={line === tour.line}>
              <FeatureName tour={tour} feature={feature} />
              <div class="sw-track">
                {width > 0 && (
                  <Dots cloud={cloud} width={width} height={lineHeight - 6} size={1.9} pick={pick} />
                )}
                {x >= 0 && x <= 1 && <i class="sw-own" style={{ left: percent(x) }} />}
              </div>
            </div>
          );
        })}
        <div class="sw-line sw-keys">{scrolls && `scroll for all ${table.features.length} features`}</div>
      </div>
      <Ticks axis={axis} width={labelRoom} />
    </div>
  );
}
