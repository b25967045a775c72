/** What just happened, in words. */
import { count, listed } from "../shared/format";
import { factorial } from "../shared/game";
import { Ink, Name } from "../shared/players";
import { type Scene, whole } from "./scene";
import type { Term } from "./terms";

function Who({ scene, player = scene.player }: { scene: Scene; player?: number }) {
  return <Name names={scene.names} player={player} />;
}

export function subtitle({ n, names, player, bySize, sample, features, terms }: Scene) {
  const orders = sample ? `${n}! orders` : n > 1 ? `${whole(factorial(n))} orders` : "1 order";
  return (
    <>
      {orders}, {n > 2 ? "but only" : "and"} {bySize ? `${n} sizes of subset` : count(terms.length, "subset")}{" "}
      that <bdi>{names[player]}</bdi> can find {features ? "already fixed" : "on arrival"}.
    </>
  );
}

export function Opening({ scene }: { scene: Scene }) {
  const who = <Who scene={scene} />;
  return (
    <>
      What {who} adds depends on {scene.features ? "what is already fixed" : "who is already there"}, not on
      the order they came in. Step to gather the orders by {scene.bySize && "the size of "}the subset that{" "}
      {who} finds.
    </>
  );
}

export function AboutSubset({ scene, term }: { scene: Scene; term: Term }) {
  const { n, features } = scene;
  const { size, weight, added } = term;
  const subset = term.subsets[0]!;
  const who = <Who scene={scene} />;
  const found = listed(subset.members.map((member) => <Who key={member} scene={scene} player={member} />));
  const later = n - size - 1;
  const ways = (players: number) => (players > 1 ? `${players}! ways` : "1 way");
  const before = size
    ? [found, features ? " can be fixed before " : " can arrive before ", who, ` in ${ways(size)}`]
    : [who, features ? " is fixed first" : " arrives first"];
  const after = later
    ? `the other ${later > 1 ? later : "one"} can follow in ${ways(later)}`
    : `${features ? "nothing" : "nobody"} is left to follow`;
  return (
    <>
      {before}, and {after}: <b>{n > 1 ? `${weight[0]} of the ${weight[1]} orders` : "the only order"}</b>,
      where {who} adds{" "}
      <span class="sw-sum">
        {scene.difference(subset)} <Ink colour={scene.colour(added)}>{scene.show(added)}</Ink>.
      </span>
    </>
  );
}

export function AboutSize({ scene, term: { size, subsets, added } }: { scene: Scene; term: Term }) {
  const { n, features, sample } = scene;
  const who = <Who scene={scene} />;
  const many = subsets.length;
  const counted = `${count(many, "subset")} × 1/${whole(n * many)} = `;
  return (
    <>
      {who} {features ? "is fixed" : "arrives"} {size ? `after ${count(size, "other")}` : "first"} in one
      order out of {n}, so size {size} weighs {!sample && counted}
      <b>1/{n}</b>, and there {who} adds {sample && "about "}
      <Ink colour={scene.colour(added)}>{scene.show(added)}</Ink>
      {many > 1 && " on average"}.
    </>
  );
}
