import type { Playback } from "./playback";

const OWN_KEYS = /^(.|Arrow.*|Home|End|Page.*|Enter|Backspace|Delete)$/u;

/**
 * Handles a key that has bubbled up to the card. Keys that type or move stop here, or Jupyter would
 * take them to add, cut and change cells. Shift+Enter, Escape, Tab and Ctrl shortcuts go on to Jupyter.
 * A part of a view claims a key for itself by calling `preventDefault` first.
 */
export function handleKey(event: KeyboardEvent, playback?: Playback): void {
  const runsCell = event.key === "Enter" && event.shiftKey;
  if (runsCell || event.ctrlKey || event.metaKey || event.altKey || !OWN_KEYS.test(event.key)) return;
  event.stopPropagation();

  const target = event.target as Element;
  if (!playback || event.defaultPrevented || target.matches("input:not([type=checkbox]), select")) return;
  const actions: Record<string, (() => void) | undefined> = {
    ArrowRight: playback.step,
    ArrowLeft: playback.back,
    Home: () => playback.seek(0),
    End: () => playback.seek(playback.last),
    " ": target.matches("button, input") ? undefined : playback.toggle,
  };
  const action = actions[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
}
