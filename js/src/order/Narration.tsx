/** The words: the title, the one sentence, and the note at the foot. */
import { greatest, max, range } from "d3-array";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { type Amount, subtract } from "../shared/amount";
import { addsUp, braces, capitalised, chance, clip, count, listed, number, operand } from "../shared/format";
import { Ink, playerColour } from "../shared/players";
import { isOwn, rank } from "./story";
import type { Show } from "./useShow";

const ROUNDED = " (rounded)";

export function titles({ game, prediction, notation, base, whole, names }: Show) {
  if (prediction) {
    const why = `${notation.show(whole)}?`;
    const chances = prediction.logOdds ? `: a chance of ${chance(+whole)}` : "";
    return {
      title: game.title.endsWith("?") ? game.title : game.title ? `${game.title}: why ${why}` : `Why ${why}`,
      subtitle: `${capitalised(prediction.label)}${chances}. Background: ${count(prediction.backgroundSize, "row")}.`,
    };
  }
  const units = game.units && ` In ${game.units}.`;
  return {
    title: game.title || `A game of ${count(names.length, "player")}`,
    subtitle: `Who gets what share of ${notation.show(subtract(whole, base))}?${units}`,
  };
}

export function progressLabel({ state, scene }: Show): string {
  return isOwn(state) ? "your own order" : `order ${rank(state) + 1} of ${scene.orders.length}`;
}

export function Footnote({ show }: { show: Show }) {
  const { sample, scene, names, notation, state, means } = show;
  const rounded = useMemo(() => {
    const write = (amount: Amount) => notation.show(amount);
    const total = write(subtract(show.whole, show.base));
    const rows = sample ? [scene.values] : state.finished.map((turn) => scene.paths[turn]!.added);
    return [means, ...rows].some((row) => row.length > 0 && !addsUp(row.map(write), total));
  }, [means, show.fractions]);
  const line = sample?.stderr
    ? "an estimate ± standard error"
    : `the exact value over all ${names.length}! orders`;
  return (
    <>
      {/* It keeps its room, so that the note never wraps differently. */}
      <span class="sw-rounded" data-shown={rounded || !!sample?.stderr}>
        Figures are rounded.{" "}
      </span>
      {sample
        ? `A dot is one random order, the bar their mean, the line ${line}.`
        : "A dot is one order. Over every order, the mean is the Shapley value."}
      {sample?.stderr?.includes(0) && (
        <div>± ? means that every draw gave the same, so the error is unknown.</div>
      )}
    </>
  );
}

/** What just happened, with the arithmetic. */
export function narrate(show: Show): ComponentChildren {
  const { state, path } = show;
  if (!path) return show.problem || "Asking the kernel for the payoffs along your order…";
  if (state.closed) return show.unguessed.length ? finalQuestion(show) : closing(show);
  if (state.asking) return question(show);
  return state.step === 0 ? opening(show) : joining(show);
}

function name({ names, prediction }: Show, player: number) {
  return (
    <Ink colour={prediction ? undefined : playerColour(player, names.length)}>{clip(names[player]!, 24)}</Ink>
  );
}

/** "A joins B and C", or "Setting RM to 6.575 in all 506 rows". */
function arrival(show: Show, place: number) {
  const { prediction, names, state } = show;
  const player = state.order[place]!;
  if (prediction) {
    const own = prediction.columns.filter((column) => column.player === player);
    const rows =
      prediction.backgroundSize > 1 ? `all ${count(prediction.backgroundSize, "row")}` : "the one row";
    const to = own.length > 1 ? "this row’s values" : <b>{clip(own[0]!.value, 24)}</b>;
    return ["Setting ", name(show, player), " to ", to, ` in ${rows}`];
  }
  const found = state.order.slice(0, place);
  if (place === 0) return [name(show, player), " arrives first"];
  const few = place === 1 || (place < 4 && found.map((other) => names[other]).join().length < 30);
  return [
    name(show, player),
    " joins ",
    few ? listed(found.map((other) => name(show, other))) : `${place} others`,
  ];
}

function opening(show: Show) {
  const { prediction, notation, state, sample } = show;
  const base = notation.full(show.base);
  const start = prediction
    ? `With no feature fixed, the average prediction is ${base}.`
    : `Nobody has joined yet, so the payoff is v(∅) = ${base}.`;
  const kind = !sample
    ? ""
    : isOwn(state)
      ? " This order is your own, so it stays out of the mean."
      : " This order is random.";
  const next = name(show, state.order[0]!);
  return [
    start,
    kind,
    ...(prediction ? [" Press Step to fix ", next, "."] : [" Press Step, and ", next, " joins."]),
  ];
}

function question(show: Show) {
  const { step, order } = show.state;
  const total = show.notation.full(show.path!.totals[step]!);
  return show.prediction
    ? [arrival(show, step), ` moves the average prediction from ${total}. By how much?`]
    : [arrival(show, step), `. The payoff was ${total}. What does `, name(show, order[step]!), " add?"];
}

function unbroken(arithmetic: ComponentChildren) {
  return <span class="sw-unbroken">{arithmetic}</span>;
}

function joining(show: Show) {
  const { state, notation, names } = show;
  const player = show.newest!;
  const added = show.path!.added[player]!;
  const [before, after] = show.path!.totals.slice(state.step - 1).map((total) => notation.full(total)) as [
    string,
    string,
  ];
  const text = notation.full(added, true);
  const result = [
    <Ink key="" colour={show.colour(player, added)}>
      {text}
    </Ink>,
    addsUp([before, text], after) ? "" : ROUNDED,
    ".",
  ];
  const difference = `${after} − ${operand(before)} = `;
  const start = [isOwn(state) && "Your own order stays out of the mean. ", arrival(show, state.step - 1)];

  if (show.prediction) {
    const move =
      +added === 0
        ? `leaves the average prediction at ${before}`
        : before === after
          ? `barely moves the average prediction from ${before}`
          : `moves the average prediction from ${before} to ${after}`;
    return [start, ` ${move}: `, unbroken(result)];
  }
  const move =
    +added === 0 ? `stays at ${before}` : `${+added > 0 ? "rises" : "falls"} from ${before} to ${after}`;
  const v = (size: number) => `v(${braces(names.filter((_, other) => state.order.indexOf(other) < size))})`;
  const formula = `${v(state.step)} − ${v(state.step - 1)} = `;
  return [
    start,
    `. The payoff ${move}, so ${clip(names[player]!, 24)} adds `,
    formula.length < 56 && formula,
    unbroken([difference, result]),
  ];
}

function finalQuestion(show: Show) {
  const played = show.sample ? "The random orders are played." : "Every order is played.";
  const answered = show.toGuess[show.state.guessed - 1];
  const start = answered === undefined ? played : [share(show, answered), "."];
  return [start, " What is the Shapley value of ", name(show, show.unguessed[0]!), "?"];
}

function share(show: Show, player: number) {
  const value = show.scene.values[player]!;
  const figure = (
    <Ink colour={show.colour(player, value)}>{show.notation.full(value, !!show.prediction)}</Ink>
  );
  return [name(show, player), show.sample?.stderr ? " gets about " : " gets ", figure];
}

function closing(show: Show) {
  const { scene, notation, sample, names } = show;
  const write = (amount: Amount) => notation.full(amount);
  const total = write(subtract(show.whole, show.base));
  const [base, whole] = [write(show.base), write(show.whole)];
  const upTo = +show.base === 0 ? total : `${whole} − ${operand(base)} = ${total}`;
  const rounded = addsUp(scene.values.map(write), total) && addsUp([base, total], whole) ? "" : ROUNDED;
  const players = range(names.length);

  if (sample) {
    const example = show.focus ?? greatest(players, (player) => Math.abs(+scene.values[player]!))!;
    const gap = max(players, (player) => Math.abs(+subtract(show.meanOf(player)!, scene.values[player]!)))!;
    const target = sample.stderr ? "its estimate, as no exact values can be had" : "its exact Shapley value";
    const near = gap === 0 ? "equals" : `is within about ${number(gap, 2)} of`;
    return [
      `After ${scene.orders.length} random orders, each mean ${near} ${target}. `,
      share(show, example),
      `, and all ${names.length} add up to ${upTo}${rounded}.`,
    ];
  }
  const shares = listed(players.map((player) => share(show, player)));
  if (names.length === 1) return ["With one player there is one order, so ", shares, ": the Shapley value."];
  return [
    `The means over ${names.length > 2 ? `all ${scene.orders.length}` : "both"} orders are the Shapley values: `,
    shares,
    `. They add up to ${upTo}${rounded}.`,
  ];
}
