import "./shared/theme.css";
import "./shared/card.css";
import "./shared/controls.css";
import "./shared/axis.css";
import { type ComponentType, render } from "preact";
import { ModelView } from "./model/ModelView";
import { OrderView } from "./order/OrderView";
import { fromBase64, fromJson, Kernel, KernelContext, type Reply } from "./shared/kernel";
import { localModel, type Model, ModelContext } from "./shared/model";
import { SubsetView } from "./subset/SubsetView";

declare const DEFLATED_STYLES: string; // filled in by build.js

const deflated = new Blob([fromBase64(DEFLATED_STYLES)]).stream();
const STYLES = await new Response(deflated.pipeThrough(new DecompressionStream("deflate-raw"))).text();

/** The view of each widget class, by its `_kind` trait. */
const VIEWS: Record<string, ComponentType> = {
  model: ModelView,
  order: OrderView,
  subset: SubsetView,
};

/** Draws a widget into `el`, and returns the function that removes it. */
function mount(el: HTMLElement, model: Model, kernel: Kernel): () => void {
  // One sheet serves every widget on the page.
  const sheet = document.getElementById("sw-styles") ?? document.createElement("style");
  if (sheet.textContent !== STYLES) {
    document.head.append(Object.assign(sheet, { id: "sw-styles", textContent: STYLES }));
  }
  el.style.minWidth = "0"; // in an HBox, settle for the width that there is
  const View = VIEWS[model.get("_kind") as string]!;
  render(
    <ModelContext.Provider value={model}>
      <KernelContext.Provider value={kernel}>
        <View />
      </KernelContext.Provider>
    </ModelContext.Provider>,
    el,
  );
  return () => render(null, el);
}

/** The way in for a page written by `save_html`. */
export function mountSaved(el: HTMLElement, json: string): void {
  const { state, replies } = fromJson<{ state: object; replies: Reply[] }>(json);
  mount(el, localModel(state), new Kernel(null, replies));
}

/** The way in for anywidget, which calls this once a widget. Its views share one line to the kernel. */
export default function widget() {
  let kernel: Kernel;
  return {
    initialize({ model }: { model: Model }) {
      kernel = new Kernel((question) => model.send({ question }));
      model.on("msg:custom", (json: string) => kernel.receive(fromJson(json)));
    },
    render: ({ el, model }: { el: HTMLElement; model: Model }) => mount(el, model, kernel),
  };
}
