import { type Axis, percent, ticksOf } from "./geometry";

interface AxisProps {
  axis: Axis;
  width: number;
}

export function Grid({ axis, width }: AxisProps) {
  return (
    <>
      {ticksOf(axis, width).map(({ share, label }) => (
        <i
          key={label}
          class={label === "0" ? "sw-grid sw-zero" : "sw-grid"}
          style={{ left: percent(share) }}
        />
      ))}
    </>
  );
}

export function Ticks({ axis, width }: AxisProps) {
  return (
    <div class="sw-ticks" aria-hidden="true">
      <div class="sw-track">
        {ticksOf(axis, width).map(({ share, label }) => (
          <Mark key={label} share={share} text={label} />
        ))}
      </div>
    </div>
  );
}

/** A text centred on a point of a track. At the right end a long one leans inward, to stay in the card. */
export function Mark({ share, text }: { share: number; text: string }) {
  const lean = share > 0.85 && text.length > 3 ? "calc(-100% + 14px)" : "-50%";
  return (
    <span class="sw-mark" style={{ left: percent(share), translate: lean }}>
      {text}
    </span>
  );
}
