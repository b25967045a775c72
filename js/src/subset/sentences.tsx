/** What just happened, in words. */
import { count, listed, whole } from "../shared/format";
import { factorial } from "../shared/game";
import { Ink, Name } from "../shared/players";
import type { Scene } from "./scene";
import type { Term } from "./terms";

function Who({ scene, player = scene.player }: { scene: Scene; player?: number }) {
  return <Name names={scene.bySize ? scene.names : scene.namesWithin(260)} player={player} />;
}

export function subtitle({ n, bySize, features, terms }: Scene): string {
  const orders = n > 8 ? `${n}! orders` : count(factorial(n), "order");
  const groups = bySize ? `${n} sizes of subset` : count(terms.length, "subset");
  const finder = features ? "a feature can find fixed" : "a player can find on arrival";
  return `${orders}, ${n > 2 ? "but only" : "and"} ${groups} that ${finder}.`;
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
      <span class="sw-unbroken">
        {scene.difference(subset)} <Ink colour={scene.colour(added)}>{scene.show(added)}</Ink>.
      </span>
    </>
  );
}

export function AboutSize({ scene, term: { size, subsets, added } }: { scene: Scene; term: Term }) {
  const { n, features, sample, estimated } = scene;
  const many = subsets.length;
  const place = size ? `after ${count(size, "other")}` : "first";
  const often =
    n > 8
      ? "as often as in any other place"
      : `in ${whole(factorial(n - 1))} of the ${whole(factorial(n))} orders`;
  return (
    <>
      <Who scene={scene} /> {features ? "is fixed" : "arrives"} {place} {often}, so size {size} weighs{" "}
      <span class="sw-unbroken">
        {!sample && `${count(many, "subset")} × 1/${whole(n * many)} = `}
        <b>1/{n}</b>,
      </span>{" "}
      and the mean added there is {estimated && "about "}
      <Ink colour={scene.colour(added)}>{scene.show(added)}</Ink>.
    </>
  );
}
