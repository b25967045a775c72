/** For each player, a dot for what it added in each order, and a bar for their mean. */
import { max } from "d3-array";
import { useMemo } from "preact/hooks";
import { count, number } from "../shared/format";
import { useWidth } from "../shared/measure";
import { Chip } from "../shared/players";
import { Grid, Mark, Ticks } from "./Axis";
import { along, axisOver, percent, textWidth } from "./geometry";
import { isOwn } from "./story";
import type { Show } from "./useShow";

const GOLDEN = 0.618; // its multiples spread evenly, so equal dots don't hide one another

interface MeansProps {
  show: Show;
  /** Beside the steps, rows follow the places given there, and need no names of their own. */
  place?: (player: number) => number;
  visit(turn: number, player: number): void;
}

export function Means({ show, place, visit }: MeansProps) {
  const { names, scene, state, sample, notation } = show;
  const [track, width] = useWidth(300);
  const axis = useMemo(
    () => axisOver([0, ...[scene.values, ...scene.paths.map(({ added }) => added)].flat().map(Number)], 0.04),
    [scene],
  );
  // Preact skips an element that it has drawn before, so thousands of dots cost a step nothing.
  const dots = useMemo(
    () =>
      names.map((_, player) =>
        scene.paths.map(({ added }, turn) => (
          <circle
            key={turn}
            data-turn={turn}
            cx={percent(along(axis, +added[player]!))}
            cy={percent((0.5 + turn * GOLDEN) % 1)}
            r={scene.orders.length > 24 ? 2.4 : 4}
            fill={show.colour(player, added[player]!)}
          />
        )),
      ),
    [scene],
  );
  const counted = useMemo(
    () => dots.map((own) => <g key="counted">{state.finished.map((turn) => own[turn])}</g>),
    [dots, `${state.finished}`],
  );

  /** A dot is a small target, so a click or a tap takes the nearest. */
  function pick(event: MouseEvent, player: number) {
    let nearest = { turn: -1, distance: 24 };
    for (const dot of (event.currentTarget as Element).querySelectorAll<SVGElement>("[data-turn]")) {
      const { x, y, width: size } = dot.getBoundingClientRect();
      const distance = Math.hypot(x + size / 2 - event.clientX, y + size / 2 - event.clientY);
      if (distance < nearest.distance) nearest = { turn: +dot.dataset.turn!, distance };
    }
    if (nearest.turn >= 0) visit(nearest.turn, player);
  }

  /** By keyboard, each press goes on to the next larger dot. */
  function pickNext(player: number) {
    const size = (turn: number) => +scene.paths[turn]!.added[player]!;
    const turns = state.finished.toSorted((a, b) => size(a) - size(b));
    const from = player === show.newest ? turns.indexOf(state.turn) : -1;
    if (turns.length) visit(turns[(from + 1) % turns.length]!, player);
  }

  const finals = names.map((_, player) => {
    const error = sample?.stderr ? ` ± ${number(sample.stderr[player]!, 1)}` : "";
    return show.isSecret(player) ? "?" : notation.show(scene.values[player]!, true) + error;
  });
  const figures = Math.max(58, max(scene.values, (value) => textWidth(notation.show(value, true)))! + 8);
  const finalWidth = sample?.stderr ? 1.8 * figures : figures;
  const nameWidth = Math.min(96, max(names, textWidth)! + 10);

  return (
    <div
      class="sw-panel sw-means"
      style={{
        "--left": `${place ? 18 : sample ? nameWidth : 44}px`,
        "--right": `${sample ? figures + finalWidth + 4 : 12}px`,
        "--final": `${finalWidth}px`,
      }}
    >
      <div class="sw-top">
        <div class="sw-heading">{heading(show)}</div>
        {sample && (
          <div class="sw-figures sw-captions">
            <span>mean</span>
            <span>{sample.stderr ? "estimate" : "exact"}</span>
          </div>
        )}
      </div>
      <div class="sw-rows">
        <div class="sw-track" ref={track}>
          <Grid axis={axis} width={width} />
        </div>
        {names.map((name, player) => {
          const mean = show.meanOf(player);
          const [zero, end] = [along(axis, 0), along(axis, +(mean ?? 0))];
          // A mean of random orders is no exact result, so it is never written as a fraction.
          const text =
            mean === undefined ? "·" : notation.show(sample ? +mean : mean, !!(show.prediction || sample));
          const joined = !isOwn(state) && !state.closed && state.order.indexOf(player) < state.step;
          const own = dots[player]![state.turn];
          return (
            <div
              key={name}
              class="sw-row"
              data-newest={player === show.newest}
              style={{ "--place": place?.(player) ?? player, "--colour": show.colour(player, mean ?? 0) }}
            >
              {!sample && <Chip names={names} player={player} />}
              {sample && !place && <span class="sw-name">{name}</span>}
              <button
                type="button"
                class="sw-track sw-dots"
                aria-label={`Go to the next order in which ${name} joined`}
                onClick={(event) => (event.detail ? pick(event, player) : pickNext(player))}
              >
                <i
                  class="sw-mean-bar"
                  style={{ left: percent(Math.min(zero, end)), width: percent(Math.abs(end - zero)) }}
                />
                <svg aria-hidden="true" data-many={scene.orders.length > 24}>
                  {counted[player]}
                  {joined && own && (
                    <circle
                      {...own.props}
                      key="ring"
                      class="sw-ring"
                      r={sample ? 3.5 : 4.5}
                      data-stop={player === show.newest || undefined}
                      data-counted={state.finished.includes(state.turn)}
                      color={own.props.fill}
                    />
                  )}
                </svg>
                {sample && !show.isSecret(player) && (
                  <i class="sw-exact" style={{ left: percent(along(axis, +scene.values[player]!)) }} />
                )}
              </button>
              {!sample && mean !== undefined && (
                <div class="sw-track sw-mean-label">
                  <Mark share={end} text={text} />
                </div>
              )}
              {sample && (
                <div class="sw-figures">
                  <span>{text}</span>
                  <b>{finals[player]}</b>
                </div>
              )}
            </div>
          );
        })}
      </div>
      <Ticks axis={axis} width={width} />
    </div>
  );
}

function heading({ sample, state, complete, unguessed }: Show): string {
  if (sample && !state.finished.length) return "What each adds, in random orders";
  if (sample) return `What each added, over ${count(state.finished.length, "random order")}`;
  if (!complete) return "The mean so far";
  return unguessed.length ? "Where is each mean?" : "The Shapley values";
}
