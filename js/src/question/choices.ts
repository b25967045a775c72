/** A new kernel knows nothing of yesterday's choices, so the saved questions pass them on to the new ones. */
import { managerOf, type WidgetManager } from "../shared/host";
import type { Model } from "../shared/model";

interface Shared extends WidgetManager {
  /** By key. The questions in a saved notebook bring their own, older code, which writes here too. */
  shapwidgetChoices?: Map<unknown, unknown>;
  /** The keys of the questions whose choice has changed since the notebook was opened. */
  shapwidgetChanged?: Set<unknown>;
}

// Each widget runs its own copy of this module. What a notebook's widgets share is their manager.
function sharedWith(model: Model) {
  const manager: Shared = managerOf(model);
  manager.shapwidgetChoices ??= new Map();
  manager.shapwidgetChanged ??= new Set();
  return { choices: manager.shapwidgetChoices, changed: manager.shapwidgetChanged };
}

export function keepChoice(model: Model): void {
  const [{ choices, changed }, key] = [sharedWith(model), model.get("key")];
  // A busy kernel may run the cell before it hears of the last click, and then it sends an older choice.
  if (choices.get(key) && (changed.has(key) || !model.get("choice"))) {
    model.set("choice", choices.get(key));
    model.save_changes();
  } else if (model.get("choice")) choices.set(key, model.get("choice"));
  model.on("change:choice", () => {
    choices.set(key, model.get("choice"));
    changed.add(key);
  });
}

/** An output that goes while no cell runs was cleared on purpose, as by a teacher after a rehearsal. */
export function forgetIfCleared(model: Model): void {
  setTimeout(() => {
    const cells = [...(managerOf(model).context?.model.cells ?? [])];
    if (!cells.some((cell) => cell.executionState === "running"))
      sharedWith(model).choices.delete(model.get("key"));
  });
}
