/** Every coalition with its payoff, and the path that the order on stage takes through them. */
import { max } from "d3-array";
import { useMemo, useState } from "preact/hooks";
import { parseAmount } from "../shared/amount";
import { braces } from "../shared/format";
import { maskOf, membersOf } from "../shared/game";
import { percent, textWidth } from "../shared/geometry";
import { useTraits } from "../shared/model";
import { Chip } from "../shared/players";
import { latticePlaces } from "./places";
import { masksAlong } from "./scene";
import type { OrderTraits } from "./traits";
import type { Show } from "./useShow";

const LARGEST_PAYOFF = 1e100;

function payoffIn(typed: string): string | null {
  const payoff = parseAmount(typed);
  return payoff && Math.abs(+payoff) < LARGEST_PAYOFF && payoff.denominator < LARGEST_PAYOFF
    ? `${payoff}`
    : null;
}

/** The pixels that the lattice's longest row takes, with each payoff beside its members or under them. */
export function latticeWidths({ names, scene, notation }: Show): { beside: number; under: number } {
  const places = latticePlaces(names.length);
  const payoff = max(places, (_, mask) => textWidth(notation.show(scene.payoff!(mask))))!;
  const abreast = max(places, (place) => place.abreast)!;
  return { beside: abreast * (payoff + 56), under: abreast * Math.max(42, 0.85 * payoff + 10) };
}

export function Lattice({ show, width }: { show: Show; width: number }) {
  const { names, state, scene, notation } = show;
  const [traits, update] = useTraits<OrderTraits>();
  /** What has been typed but not taken, by mask. */
  const [drafts, setDrafts] = useState<Record<number, string | undefined>>({});
  const places = useMemo(() => latticePlaces(names.length), [names]);
  const reached = masksAlong(state.order).slice(0, state.step + 1);
  // A typed game's payoffs are what a guess starts from. A prediction's are themselves the answers.
  const seen = [
    ...reached,
    maskOf(state.order),
    ...state.finished.flatMap((turn) => masksAlong(scene.orders[turn]!)),
  ];
  const isSecret = (mask: number) => show.guess && show.prediction !== null && !seen.includes(mask);
  const isWrong = (mask: number) => drafts[mask] !== undefined && payoffIn(drafts[mask]) === null;
  const draft = (mask: number, text?: string) => setDrafts((old) => ({ ...old, [mask]: text }));

  function take(mask: number, typed: string) {
    const payoff = payoffIn(typed);
    if (payoff === null) return;
    update({ _edits: { ...traits._edits, [mask]: payoff } });
    draft(mask);
  }

  function undo() {
    update({ _edits: {} });
    setDrafts({});
  }

  function line(from: number, player: number, colour?: string) {
    const [a, b] = [places[from]!, places[from | (1 << player)]!];
    const ends = { x1: percent(a.x), y1: percent(a.y), x2: percent(b.x), y2: percent(b.y) };
    return (
      <line
        key={`${from} ${player} ${!colour}`}
        {...ends}
        class={colour && "sw-taken"}
        style={{ stroke: colour }}
      />
    );
  }

  return (
    <div class="sw-lattice" data-stacked={latticeWidths(show).beside > width}>
      <div class="sw-heading">
        {places.some((_, mask) => isWrong(mask)) ? (
          <span role="alert">Type a number, such as 7.5 or 2/3</span>
        ) : show.prediction ? (
          "The average prediction with these fixed"
        ) : (
          "Coalitions (click a payoff to edit)"
        )}
        {Object.keys(traits._edits).length > 0 && (
          <button type="button" class="sw-undo" onClick={undo}>
            Undo edits
          </button>
        )}
      </div>
      <div class="sw-nodes">
        <svg aria-hidden="true">
          {places.flatMap((_, mask) => membersOf(mask).map((player) => line(mask ^ (1 << player), player)))}
          {state.order
            .slice(0, state.step)
            .map((player, place) =>
              line(reached[place]!, player, show.colour(player, show.path!.added[player]!)),
            )}
        </svg>
        {places.map(({ x, y, abreast }, mask) => {
          const members = membersOf(mask);
          const text = drafts[mask] ?? (isSecret(mask) ? "?" : notation.show(scene.payoff!(mask)));
          return (
            <label
              key={mask}
              class="sw-node"
              data-reached={reached.includes(mask)}
              style={{ left: percent(x), top: percent(y), maxWidth: percent(0.98 / abreast) }}
            >
              <span class="sw-members">
                {mask ? members.map((player) => <Chip key={player} names={names} player={player} />) : "∅"}
              </span>
              <input
                type="text"
                aria-label={`Payoff of ${braces(members.map((player) => names[player]!))}`}
                aria-invalid={isWrong(mask)}
                title={text}
                readOnly={show.prediction !== null}
                autocomplete="off"
                value={text}
                style={{ "--length": Math.max(2, text.length) }}
                onFocus={(event) => event.currentTarget.select()}
                onInput={(event) => draft(mask, event.currentTarget.value)}
                onChange={(event) => take(mask, event.currentTarget.value)}
                onBlur={() => isWrong(mask) || draft(mask)}
                onKeyDown={(event) => {
                  if (event.key !== "Escape" || drafts[mask] === undefined) return;
                  event.stopPropagation();
                  draft(mask);
                }}
              />
            </label>
          );
        })}
      </div>
    </div>
  );
}
