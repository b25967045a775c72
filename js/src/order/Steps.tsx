/** The players in their joining order, each with the bar that it adds to the running total. */
import { max } from "d3-array";
import type { RefObject } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Grid, Ticks } from "../shared/Axis";
import type { Amount } from "../shared/amount";
import { Problem } from "../shared/Card";
import { type Axis, along, axisOver, labelSide, percent, textWidth } from "../shared/geometry";
import { useWidth } from "../shared/measure";
import { badges, Chip } from "../shared/players";
import { rowAt } from "./places";
import type { Drag } from "./useDrag";
import type { Show } from "./useShow";

const ROWS_IN_VIEW = 15; // as the style sheet has it

interface StepsProps {
  show: Show;
  drag: Drag;
  rows: RefObject<HTMLDivElement>;
}

export function Steps({ show, drag, rows }: StepsProps) {
  const { names, scene, state, path, prediction, notation } = show;
  const [track, width] = useWidth(400);
  const reach = useMemo(() => axisOver(scene.paths.flatMap(({ totals }) => totals.map(Number))), [scene]);
  // A prediction has its two ends named above the bars.
  const named = prediction ? undefined : { value: +show.whole, label: notation.show(show.whole) };
  const axis = {
    ...axisOver([reach.low, reach.high, ...(path?.totals.map(Number) ?? [])], prediction ? 0.03 : 0),
    named,
  };
  const labels = useMemo(() => labelsOf(show), [scene]);
  const ends = prediction ? [show.base, show.whole].map((end) => along(axis, +end)) : [];

  return (
    <div
      class="sw-panel sw-steps"
      style={{ "--left": `min(46%, ${labels.width}px${prediction ? "" : " - var(--spared, 0px)"})` }}
    >
      <div class="sw-top">
        <div class="sw-heading">
          {prediction ? "Features are fixed in this order" : "Joining order"}
          {names.length > ROWS_IN_VIEW
            ? ` (scroll for all ${names.length})`
            : names.length > 1 && " (drag to change)"}
        </div>
        {prediction && (
          <Ends
            ends={ends}
            texts={[`average ${notation.show(show.base)}`, `prediction ${notation.show(show.whole)}`]}
          />
        )}
      </div>
      <div class="sw-rows" ref={rows}>
        <div class="sw-track" ref={track}>
          <Grid axis={axis} width={width} />
          {ends.map((end, i) => (
            <i key={i} class="sw-grid sw-end" style={{ left: percent(end) }} />
          ))}
          {show.problem && <Problem>{show.problem}</Problem>}
        </div>
        {names.map((name, player) => {
          const place = state.order.indexOf(player);
          const joined = place < state.step;
          const isNext = place === state.step && (state.asking || !scene.sampled);
          return (
            <div
              key={name}
              class="sw-row"
              data-joined={joined}
              data-newest={player === show.newest || (isNext && state.asking)}
              data-held={player === drag.held}
              data-focus={player === show.focus}
              style={rowAt(drag.place(player))}
            >
              <button
                type="button"
                class="sw-handle"
                title={name}
                aria-description={`Place ${place + 1} of ${names.length}. Move with the up and down arrows.`}
                {...drag.handle(player)}
              >
                <i class="sw-grip" />
                {!scene.sampled && !prediction && <span class="sw-place">{place + 1}</span>}
                {labels.chips && <Chip names={names} player={player} faint={!joined} />}
                {labels.spelled && <span class="sw-name">{name}</span>}
                {labels.settings[player] && <span class="sw-setting">{labels.settings[player]}</span>}
              </button>
              <div class="sw-track">
                {path && place > 0 && (joined || isNext) && (
                  <i class="sw-link" style={{ left: percent(along(axis, +path.totals[place]!)) }} />
                )}
                {path && joined && (
                  <Bar key={state.turn} {...{ show, player, axis, width }} from={path.totals[place]!} />
                )}
                {path && isNext && <Unknown share={along(axis, +path.totals[place]!)} width={width} />}
              </div>
            </div>
          );
        })}
      </div>
      <Ticks axis={axis} width={width} />
    </div>
  );
}

/** What each handle shows, and the width that this takes. */
function labelsOf({ names, scene, prediction }: Show) {
  const chips = !scene.sampled || (names.length <= 6 && !prediction);
  const spelled = !chips || String(badges(names)) !== String(names);
  // A feature shows its value. A group's values are in the hybrid rows.
  const settings = names.map((_, player) => {
    const own = prediction?.columns.filter((column) => column.player === player) ?? [];
    return own.length === 1 ? own[0]!.value : "";
  });
  const text = max(
    names,
    (name, i) => (spelled ? 1.1 * textWidth(name) + 14 : 0) + (prediction ? textWidth(settings[i]!) + 8 : 0),
  )!;
  return {
    chips,
    spelled,
    settings,
    width: (scene.sampled ? 28 : prediction ? 54 : 72) + (chips ? 32 : 0) + Math.min(190, text),
  };
}

/** The names of the two dashed lines. Each takes the side away from the other, unless it has no room there. */
function Ends({ ends, texts }: { ends: number[]; texts: string[] }) {
  const [left, right] = ends[0]! <= ends[1]! ? [0, 1] : [1, 0];
  const gaps = [ends[left]!, ends[right]! - ends[left]!, 1 - ends[right]!];
  return (
    <div class="sw-ends">
      <i style={{ flexGrow: gaps[0] }} />
      <span>{texts[left]}</span>
      <i style={{ flexGrow: gaps[1] }} />
      <span>{texts[right]}</span>
      <i style={{ flexGrow: gaps[2] }} />
    </div>
  );
}

function Bar(props: { show: Show; player: number; from: Amount; axis: Axis; width: number }) {
  const { show, player, axis, width } = props;
  // Only a bar that arrives by a step grows. Those that a jump brings are simply there.
  const [grows] = useState(player === show.newest);
  const added = show.path!.added[player]!;
  const [start, end] = [along(axis, +props.from), along(axis, +props.from + +added)];
  const [left, right] = [Math.min(start, end), Math.max(start, end)];
  const label = show.notation.show(added, true);
  return (
    <div
      class="sw-bar"
      data-grows={grows}
      data-side={labelSide(left * width, right * width, width, textWidth(label) + 8, !show.scene.sampled)}
      style={{
        left: percent(left),
        width: percent(right - left),
        "--from": end < start ? "right" : "left",
        "--colour": show.colour(player, added),
      }}
    >
      <span class="sw-bar-label">{label}</span>
    </div>
  );
}

/** Where the next bar will start. Its size says nothing of that bar's. */
function Unknown({ share, width }: { share: number; width: number }) {
  return (
    <div
      class="sw-unknown"
      style={{ left: percent(share), translate: (1 - share) * width < 32 ? "-100%" : "0" }}
    >
      ?
    </div>
  );
}
