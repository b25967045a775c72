import type { Playback } from "./playback";

const SPEEDS = [0.5, 1, 2, 4, 8];

export function Controls({ playback }: { playback: Playback }) {
  const { position, last, label, playing, speed, seek } = playback;
  const speeds = [...new Set([...SPEEDS, speed])].sort((a, b) => a - b);
  return (
    <div class="sw-controls">
      <div class="sw-buttons">
        <button type="button" title="Home" onClick={() => seek(0)}>
          Reset
        </button>
        <button type="button" title="Left arrow" onClick={playback.back}>
          Back
        </button>
        <button type="button" title="Right arrow" onClick={playback.step}>
          Step
        </button>
        <button type="button" title="Space" class="sw-primary" onClick={playback.toggle}>
          {playing ? "Pause" : "Play"}
        </button>
        <button type="button" title="End" onClick={() => seek(last)}>
          All
        </button>
      </div>
      <div class="sw-scrubber">
        <input
          type="range"
          aria-label="Progress"
          aria-valuetext={label}
          min={0}
          max={last}
          value={position}
          style={{ "--done": `${(100 * position) / (last || 1)}%` }}
          onInput={(event) => seek(event.currentTarget.valueAsNumber)}
        />
        <span class="sw-progress">{label}</span>
        <select
          aria-label="Speed"
          title="Speed"
          value={speed}
          onChange={(event) => playback.setSpeed(+event.currentTarget.value)}
        >
          {speeds.map((choice) => (
            <option key={choice} value={choice}>
              {choice}×
            </option>
          ))}
        </select>
      </div>
    </div>
  );
}

export function Toggle(props: { label: string; on: boolean; set(on: boolean): void }) {
  return (
    <label class="sw-toggle">
      <input
        type="checkbox"
        checked={props.on}
        onChange={(event) => props.set(event.currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}
