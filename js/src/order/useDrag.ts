/** Reordering the players by pointer, touch or keys. */
import type { RefObject } from "preact";
import { useState } from "preact/hooks";
import { moved } from "./places";

const KEY_MOVES: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

/** `rows` is the element that the rows fill evenly. `drop` gets the new order once the player is let go. */
export function useDrag(
  order: number[],
  rows: RefObject<HTMLElement>,
  grab: () => void,
  drop: (order: number[], player: number) => void,
) {
  // `place` is fractional, so that the row follows the pointer.
  const [held, setHeld] = useState<{ player: number; place: number } | null>(null);

  function placeOf(event: PointerEvent): number {
    const { top, height } = rows.current!.getBoundingClientRect();
    return Math.max(0, Math.min(order.length - 1, ((event.clientY - top) / height) * order.length - 0.5));
  }

  function move(player: number, place: number) {
    const next = moved(order, player, place);
    if (String(next) !== String(order)) drop(next, player);
  }

  const handle = (player: number) => ({
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0) return;
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      grab();
      setHeld({ player, place: order.indexOf(player) });
    },
    onPointerMove(event: PointerEvent) {
      if (held?.player === player) setHeld({ player, place: placeOf(event) });
    },
    onPointerUp() {
      if (held?.player === player) move(player, Math.round(held.place));
    },
    onLostPointerCapture: () => setHeld(null),
    onKeyDown(event: KeyboardEvent) {
      const by = KEY_MOVES[event.key];
      if (!by) return;
      event.preventDefault();
      move(player, order.indexOf(player) + by);
    },
  });

  const shown = held ? moved(order, held.player, Math.round(held.place)) : order;
  const place = (player: number) => (held?.player === player ? held.place : shown.indexOf(player));
  return { held: held?.player, place, handle };
}

export type Drag = ReturnType<typeof useDrag>;
