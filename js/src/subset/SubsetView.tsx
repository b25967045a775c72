import "./subset.css";
import "./cards.css";
import "./sizes.css";
import { range } from "d3-array";
import { useMemo } from "preact/hooks";
import { Card, Sentence } from "../shared/Card";
import { Toggle } from "../shared/Controls";
import { number } from "../shared/format";
import { useTraits } from "../shared/model";
import { usePlayback } from "../shared/playback";
import { badges, Chip, playerColour } from "../shared/players";
import { Cards } from "./Cards";
import { Formula, GeneralFormula } from "./Formula";
import { OpenSize } from "./OpenSize";
import { Sizes } from "./Sizes";
import { type Scene, sceneOf } from "./scene";
import { AboutSize, AboutSubset, Opening, subtitle } from "./sentences";
import { standardError, termsOf } from "./terms";
import type { SubsetTraits } from "./traits";

export function SubsetView() {
  const [traits, update] = useTraits<SubsetTraits>();
  const { _data: data, step, size, fractions, speed } = traits;
  const { game, bySize } = data;
  const player = game.players.indexOf(traits.player);
  const terms = useMemo(() => termsOf(data, player), [data, player]);
  const scene = useMemo(() => sceneOf(data, player, terms, fractions), [terms, fractions]);
  const note = useMemo(() => noteOn(scene), [scene]);

  const playback = usePlayback({
    position: step,
    last: terms.length,
    go: (to) => update({ step: to, size: null }),
    label: `${step} of ${terms.length} ${bySize ? "size" : "subset"}${terms.length > 1 ? "s" : ""}`,
    dwell: bySize ? Math.max(700, 14_000 / terms.length) : 3200,
  });
  function open(size: number) {
    playback.pause();
    update({ size });
  }

  const current = size ?? step - 1;
  const term = terms[current];
  const About = bySize ? AboutSize : AboutSubset;
  return (
    <Card
      title={game.title ? `${game.title}: why these weights?` : "Why these weights?"}
      subtitle={subtitle(scene)}
      playback={playback}
      options={
        game.exact && <Toggle label="Fractions" on={fractions} set={(on) => update({ fractions: on })} />
      }
      note={note}
    >
      <div class="sw-subset-view" data-players={scene.n} style={paletteOf(scene)}>
        <div class="sw-choice">
          <Picker scene={scene} choose={(name) => update({ player: name })} />
          <GeneralFormula />
        </div>
        {bySize ? (
          <div class="sw-by-size">
            <Sizes scene={scene} step={step} current={current} open={open} />
            <OpenSize scene={scene} term={term} open={open} />
          </div>
        ) : (
          <Cards scene={scene} step={step} speed={speed} seek={playback.seek} />
        )}
        <Sentence>{term ? <About scene={scene} term={term} /> : <Opening scene={scene} />}</Sentence>
        <Formula scene={scene} step={step} current={current} />
      </div>
    </Card>
  );
}

function Picker({ scene, choose }: { scene: Scene; choose(name: string): void }) {
  const { players, player, bySize } = scene;
  const label = scene.features ? "Feature j" : "Player j";
  return (
    <div class="sw-chooser" role="group" aria-label={label}>
      <span class="sw-heading">{label}</span>
      {bySize ? (
        <select
          class="sw-button"
          aria-label={label}
          value={player}
          onChange={(event) => choose(players[event.currentTarget.selectedIndex]!)}
        >
          {players.map((name, position) => (
            <option key={name} value={position}>
              {name}
            </option>
          ))}
        </select>
      ) : (
        players.map((name, position) => (
          <button
            key={name}
            type="button"
            class="sw-button"
            aria-label={name}
            aria-pressed={position === player}
            title={name}
            onClick={() => choose(name)}
          >
            <Chip names={players} player={position} />
            {name !== badges(players)[position] && <bdi>{name}</bdi>}
          </button>
        ))
      )}
    </div>
  );
}

/** Among features colour means only "raises" or "lowers", so the chosen one is ink and the others grey. */
function paletteOf({ features, player, n }: Scene) {
  if (!features) return { "--own": playerColour(player, n) };
  const variable = (feature: number) => playerColour(feature, n).slice("var(".length, -1);
  const greys = Object.fromEntries(range(n).map((feature) => [variable(feature), "var(--sw-muted)"]));
  return { ...greys, [variable(player)]: "var(--sw-ink)", "--own": "var(--sw-ink)" };
}

/** What the figures measure, and how far they can be trusted. */
function noteOn({ label, features, terms, total, sample, estimated, player, show, isRounded }: Scene) {
  const error = estimated && standardError(terms);
  return (
    <>
      {estimated && (
        <b>
          Estimate from {sample!.circles.length} draws a size,{" "}
          {error ? `standard error ${number(error, 2)}` : "which all agreed, so its error is unknown"}.{" "}
          {sample!.values && `The exact value is ${show(sample!.values[player]!)}. `}
        </b>
      )}
      {label && (features ? `v(S) is the mean ${label}. ` : `Payoffs in ${label}. `)}
      {[total, ...terms.map(({ added }) => added)].some(isRounded) && "Figures are rounded."}
    </>
  );
}
