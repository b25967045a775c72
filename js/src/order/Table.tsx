/** The table on the board: a row for each order, a column for each player, and their means below. */
import { max } from "d3-array";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { count } from "../shared/format";
import { textWidth } from "../shared/geometry";
import { keepInView } from "../shared/measure";
import { badges, Chip } from "../shared/players";
import type { Show } from "./useShow";

const ROW = 26; // pixels, as in the style sheet

export function Table({ show, visit }: { show: Show; visit(turn: number, player: number): void }) {
  const { names, scene, state, notation } = show;
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => keepInView(list.current, state.turn, ROW, 70), [state.turn]);
  const short = badges(names);

  // Room for the widest figure there will be, so that the table keeps its size as it fills.
  const figure = useMemo(() => {
    const added = scene.paths.flatMap((path) => path.added);
    return max([...scene.values, ...added], (x) => textWidth(notation.show(x)))!;
  }, [scene, show.fractions]);
  const column = Math.max(34, figure) + 14;
  const needed = textWidth(short.join(" → ")) + 12 + names.length * column;

  function cell(turn: number, player: number) {
    const step = scene.orders[turn]!.indexOf(player) + 1;
    const onStage = turn === state.turn;
    if (!state.finished.includes(turn) && !(onStage && step <= state.step)) return "·";
    const added = scene.paths[turn]!.added[player]!;
    const newest = onStage && player === show.newest;
    return (
      <button
        type="button"
        title={`What ${names[player]} adds in this order`}
        data-stop={newest || undefined}
        style={{ color: newest ? show.colour(player, added) : "" }}
        onClick={() => visit(turn, player)}
      >
        {notation.show(added)}
      </button>
    );
  }

  return (
    <div
      class="sw-table"
      data-crowded={needed > 340}
      ref={list}
      style={{ "--needed": `${needed}px`, "--column": `${column}px` }}
      tabIndex={scene.orders.length > 6 ? 0 : undefined}
    >
      <table>
        <thead>
          <tr>
            <th class="sw-heading">What each adds, order by order</th>
            {names.map((name, player) => (
              <th key={name}>
                <Chip names={names} player={player} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {scene.orders.map((order, turn) => (
            <tr
              key={turn}
              data-current={turn === state.turn && !state.closed}
              data-done={state.finished.includes(turn)}
            >
              <th scope="row" title={order.map((player) => names[player]).join(" → ")}>
                {order.map((player) => short[player]).join(" → ")}
              </th>
              {names.map((name, player) => (
                <td key={name}>{cell(turn, player)}</td>
              ))}
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">
              {show.complete
                ? "Mean: the Shapley value"
                : `Mean of ${count(state.finished.length, "finished order")}`}
            </th>
            {names.map((name, player) => {
              const mean = show.meanOf(player);
              return (
                <td key={name} style={{ color: show.complete ? show.colour(player, mean ?? 0) : "" }}>
                  {mean !== undefined ? notation.show(mean) : show.complete ? "?" : "·"}
                </td>
              );
            })}
          </tr>
        </tfoot>
      </table>
    </div>
  );
}
