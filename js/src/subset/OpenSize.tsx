/** One size, opened up into its subsets. */
import { range, sort } from "d3-array";
import { useMemo, useState } from "preact/hooks";
import { count, whole } from "../shared/format";
import { Ink } from "../shared/players";
import { type Scene, withCommas } from "./scene";
import type { Term } from "./terms";

const PAGE = 12;

export function OpenSize({ scene, term, open }: { scene: Scene; term?: Term; open(size: number): void }) {
  const { n, player } = scene;
  return (
    <div class="sw-open-size">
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
      {term ? (
        <SubsetList key={`${player} ${term.size}`} scene={scene} term={term} />
      ) : (
        <p>Step, or click a column, to see the subsets of one size.</p>
      )}
    </div>
  );
}

function SubsetList({ scene, term }: { scene: Scene; term: Term }) {
  const { n, sample } = scene;
  const [shown, setShown] = useState(PAGE);
  const later = n - term.size - 1;
  const isAlone = term.size === 0 || later === 0; // every draw of such a size is the same subset
  // In a vote most subsets gain nothing, so the few that matter come first.
  const subsets = useMemo(
    () => sort(term.subsets, ({ added }) => -Math.abs(+added)).slice(0, isAlone ? 1 : undefined),
    [term],
  );
  return (
    <>
      <div>
        {count(subsets.length, "subset")}
        {sample && !isAlone && " drawn at random"}
      </div>
      <div class="sw-each">
        A subset weighs {term.size}!·{later}! / {n}!{!sample && <b> = 1/{whole(n * subsets.length)}</b>}
      </div>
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
    </>
  );
}

/** A subset by its members or, if that is much shorter, by those it lacks. */
function described({ names, n, player, features }: Scene, members: number[]) {
  const absent = range(n).filter((other) => other !== player && !members.includes(other));
  const list = (players: number[]) =>
    withCommas(players.map((one) => <bdi key={one}>{names[one]!.replaceAll(" ", "\u00a0")}</bdi>));
  if (!members.length) return features ? "nothing fixed" : "nobody";
  if (!absent.length) return "all the others";
  return members.length > absent.length + 3 ? ["the others except ", list(absent)] : list(members);
}
