/** Five players or more: the orders fall into n equal piles, one for each size of subset. */
import { useMemo } from "preact/hooks";
import { factorial } from "../shared/game";
import { useWidth } from "../shared/measure";
import { dotSizes, PILE_HEIGHT, PILE_TOP, placeDots } from "./dots";
import { type Scene, whole } from "./scene";

interface SizesProps {
  scene: Scene;
  step: number;
  /** The size that is open; −1 for none. */
  current: number;
  open(size: number): void;
}

export function Sizes({ scene, step, current, open }: SizesProps) {
  const { n, player, terms, sample } = scene;
  const [ref, width] = useWidth();
  const { dots, radius } = useMemo(() => placeDots(dotSizes(n, player), n, width), [n, player, width]);
  const isWaiting = (size: number) => size >= step && size !== current;

  const means = terms.map(({ added }) => +added);
  const [low, high] = [Math.min(0, ...means), Math.max(0, ...means)];
  const percent = (x: number) => `${100 * (x / (high - low || 1))}%`;
  const column = width / n;
  const labelEvery = [1, 2, 5, 10, 20].find((every) => every * column >= 19);
  const valuesFit = terms.every(({ added }) => scene.show(added).length * 6.6 < column);
  const perDot = factorial(n) / dots.length;
  const dotMeaning = sample
    ? `1/${dots.length} of them`
    : perDot > 1
      ? `${whole(perDot)} of them`
      : "one of them";
  return (
    <div class="sw-sizes" ref={ref} style={{ "--zero": percent(-low) }}>
      <div class="sw-heading">
        All {n}! orders. A dot is {dotMeaning}.
      </div>
      <svg height={PILE_TOP + PILE_HEIGHT} aria-hidden="true">
        {dots.map(({ size, inPool: [x, y] }) => !isWaiting(size) && <circle cx={x} cy={y} r={radius} />)}
        <g>
          {dots.map(({ size, inPool, inPile }, dot) => (
            <circle
              key={dot}
              r={radius}
              class={size === current ? "sw-lit" : undefined}
              style={{ translate: `${(isWaiting(size) ? inPool : inPile).join("px ")}px` }}
            />
          ))}
        </g>
      </svg>
      <div class="sw-size-columns">
        {terms.map(({ added }, size) => (
          <button
            key={size}
            type="button"
            tabIndex={-1} // the keyboard opens a size from the list beside the chart
            aria-label={`Open size ${size}`}
            aria-current={size === current}
            data-waiting={isWaiting(size)}
            onClick={() => open(size)}
          >
            <b class="sw-working">{(column > 29 || size === current) && `1/${n}`}</b>
            <span class="sw-mean" style={{ color: scene.colour(added) }}>
              <i
                style={{
                  bottom: percent(Math.min(0, isWaiting(size) ? 0 : +added) - low),
                  height: percent(isWaiting(size) ? 0 : Math.abs(+added)),
                }}
              />
              {(valuesFit || size === current) && (
                <b
                  class="sw-working"
                  style={{ bottom: percent(Math.max(0, +added) - low), "--along": size / (n - 1) }}
                >
                  {scene.show(added)}
                </b>
              )}
            </span>
            <span>{size % labelEvery! === 0 && size}</span>
          </button>
        ))}
      </div>
      <div class="sw-heading">
        Subset size. A bar is the {sample && "estimated "}mean that is added there.
      </div>
    </div>
  );
}
