/** One size, opened up into its subsets. */
import { range } from "d3-array";
import { useMemo, useState } from "preact/hooks";
import { count } from "../shared/format";
import { Ink } from "../shared/players";
import { type Scene, whole } from "./scene";
import type { Term } from "./terms";

const PAGE = 40;

export function OpenSize({ scene, term, open }: { scene: Scene; term?: Term; open(size: number): void }) {
  const { n, player, sample } = scene;
  const subsets = term?.subsets.length ?? 0;
  return (
    <div class="sw-open-size">
      <div>
        <select
          class="sw-button"
          aria-label="Open a size"
          value={term?.size ?? ""}
          onChange={(event) => open(+event.currentTarget.value)}
        >
          <option value="" hidden>
            Open a size
          </option>
          {range(n).map((size) => (
            <option key={size} value={size}>
              Size {size}
            </option>
          ))}
        </select>
        {term && (
          <span>
            {sample ? `${count(subsets, "subset")} drawn at random` : count(subsets, "subset")}
            <br />
            {sample ? "a subset weighs " : "weight "}
            {term.size}!·{n - term.size - 1}! / {n}!{!sample && <b> = 1/{whole(n * subsets)}</b>}
            {!sample && subsets > 1 && " each"}
          </span>
        )}
      </div>
      {term ? (
        <SubsetList key={`${player} ${term.size}`} scene={scene} term={term} />
      ) : (
        <p>Step, or click a column, to see the subsets of one size.</p>
      )}
    </div>
  );
}

function SubsetList({ scene, term }: { scene: Scene; term: Term }) {
  const [shown, setShown] = useState(PAGE);
  // In a vote most subsets gain nothing, so the few that matter come first.
  const subsets = useMemo(
    () => term.subsets.toSorted((a, b) => Math.abs(+b.added) - Math.abs(+a.added)),
    [term],
  );
  return (
    <ul tabIndex={0} aria-label="Subsets, the largest change first">
      {subsets.slice(0, shown).map((subset, index) => (
        <li key={index}>
          <span>{described(scene, subset.members)}</span>
          <span>
            {scene.difference(subset)}{" "}
            <Ink colour={scene.colour(subset.added)}>{scene.show(subset.added)}</Ink>
          </span>
        </li>
      ))}
      {shown < subsets.length && (
        <li>
          <button type="button" class="sw-button" onClick={() => setShown(2 * shown)}>
            Show more ({whole(subsets.length - shown)} left)
          </button>
        </li>
      )}
    </ul>
  );
}

/** A subset by its members or, if that is much shorter, by those it lacks. */
function described({ names, n, player, features }: Scene, members: number[]) {
  const absent = range(n).filter((other) => other !== player && !members.includes(other));
  const list = (players: number[]) => players.map((p, i) => [i > 0 && ", ", <bdi key={p}>{names[p]}</bdi>]);
  if (!members.length) return features ? "nothing fixed" : "nobody";
  if (!absent.length) return "all the others";
  return members.length > absent.length + 3 ? ["the others except ", list(absent)] : list(members);
}
