import "./order.css";
import "./steps.css";
import "./say.css";
import "./means.css";
import "./lattice.css";
import "./table.css";
import "./hybrids.css";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Card } from "../shared/Card";
import { Toggle } from "../shared/Controls";
import { keepInView, useWidth } from "../shared/measure";
import { localModel, ModelContext, useTraits } from "../shared/model";
import { usePlayback } from "../shared/playback";
import { HybridRows } from "./HybridRows";
import { Lattice, latticeWidths } from "./Lattice";
import { Means } from "./Means";
import { fly } from "./motion";
import { Footnote, progressLabel, titles } from "./Narration";
import { answerDue, Say } from "./Say";
import { Steps } from "./Steps";
import { planOf } from "./scene";
import * as story from "./story";
import { Table } from "./Table";
import type { OrderData, OrderTraits } from "./traits";
import { useDrag } from "./useDrag";
import { type Show, useShow } from "./useShow";

const MAX_LATTICE_PLAYERS = 4;

export function OrderView() {
  const [{ _serial }] = useTraits<OrderTraits>();
  return <Orders key={_serial} about={_serial} />;
}

/** The same view inside another widget, opening with every order played. `focus` names a player to pick out. */
export function EmbeddedOrders({ data, about, focus }: { data: OrderData; about: unknown; focus?: string }) {
  const key = JSON.stringify(about);
  const model = useMemo(() => {
    const plan = planOf(data);
    const opening = story.start(plan);
    const { order: positions, step, ..._progress } = story.seek(plan, opening, story.lastPosition(plan));
    const order = positions.map((player) => data.game.players[player]!);
    const start = { step, speed: 1, playing: false, guess: false, fractions: false };
    return localModel({
      ...start,
      order,
      _data: data,
      _progress,
      _edits: {},
      _serial: 0,
    } satisfies OrderTraits);
  }, [data]);
  return (
    <ModelContext.Provider key={key} value={model}>
      <Orders about={about} focus={focus} />
    </ModelContext.Provider>
  );
}

/** Milliseconds a step. Play slows for what is new, and gathers pace once the pattern is plain. */
function dwell({ state, scene, names }: Show): number {
  const played = story.rank(state);
  if (scene.orders.length <= 6) return 2000;
  const orderTime = played < 1 ? 16_000 : played < 3 ? 5000 : 1800;
  return Math.min(2000, orderTime / names.length);
}

function Orders({ about, focus }: { about: unknown; focus?: string }) {
  const [, update] = useTraits<OrderTraits>();
  const show = useShow(about, focus);
  const { scene, state, names, change, guess } = show;
  const [frame, width] = useWidth(900);
  const [stage, rows] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];

  const playback = usePlayback({
    position: story.position(scene, state),
    last: story.lastPosition(scene),
    label: progressLabel(show),
    dwell: dwell(show),
    held: answerDue(show) !== undefined || (!show.path && !show.problem),
    go: (to) => change((now) => story.seek(scene, now, to)),
    forward: () => change((now) => story.forward(scene, now, guess)),
    back: () => change((now) => story.back(scene, now)),
  });
  const drag = useDrag(state.order, rows, playback.pause, (order, player) => {
    follow(order.indexOf(player));
    playback.pause();
    change((now) => story.reorder(scene, now, order, guess));
  });

  function visit(turn: number, player: number) {
    playback.pause();
    change((now) => story.visit(scene, now, turn, scene.orders[turn]!.indexOf(player) + 1));
  }

  const rowHeight = scene.sampled ? (names.length > 8 ? 24 : 34) : names.length > 4 ? 38 : 44;
  const follow = (place: number) => keepInView(stage.current, place, rowHeight, 60);
  const followed =
    state.closed && show.focus !== undefined ? state.order.indexOf(show.focus) : state.step - 1;
  useLayoutEffect(() => follow(followed), [followed]);
  useLayoutEffect(() => {
    if (drag.held !== undefined) follow(drag.place(drag.held));
  });

  const aligned = scene.sampled && width >= 640;
  const hasLattice = names.length <= MAX_LATTICE_PLAYERS;
  const sideWidth = 0.4 * width; // as in the style sheet
  const latticeBeside = hasLattice && width >= 640 && latticeWidths(show).under <= sideWidth;
  const means = <Means show={show} visit={visit} drag={aligned ? drag : undefined} />;
  const options = (
    <>
      <Toggle label="Guess first" on={guess} set={(on) => update({ guess: on })} />
      {show.game.exact && (
        <Toggle label="Fractions" on={show.fractions} set={(on) => update({ fractions: on })} />
      )}
    </>
  );

  return (
    <Card {...titles(show)} playback={playback} options={options} note={<Footnote show={show} />}>
      <div
        class="sw-order"
        ref={frame}
        data-sampled={scene.sampled}
        style={{ "--count": names.length, "--row": `${rowHeight}px` }}
        onAnimationEnd={(event) => {
          const brisk = playback.beat < 120; // too quick for the eye to follow
          if (event.animationName !== "sw-grow" || brisk) return;
          fly(frame.current!, event.target as HTMLElement, 3 * playback.beat);
        }}
      >
        <div class="sw-stage" ref={stage} data-paired={aligned || latticeBeside}>
          <Steps show={show} drag={drag} rows={rows} />
          {aligned && means}
          {latticeBeside && <Lattice show={show} width={sideWidth} />}
        </div>
        <Say show={show} next={playback.step} />
        {hasLattice && !latticeBeside && <Lattice show={show} width={width} />}
        {scene.sampled ? (
          !aligned && <div class="sw-stage">{means}</div>
        ) : (
          <div class="sw-tally">
            <Table show={show} visit={visit} />
            {means}
          </div>
        )}
        {show.prediction && <HybridRows show={show} />}
        <div class="sw-token" aria-hidden="true" />
      </div>
    </Card>
  );
}
