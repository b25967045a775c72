import type { SentGame } from "../shared/game";
import type { PlayedTraits } from "../shared/playback";

/** What `SizeSample` sends. */
export interface SentSample {
  /** Random orders, each played from every starting point. */
  circles: number[][];
  /** Float64s: v by circle, by starting point, by the number of players who have joined. */
  totals: DataView;
}

export interface SubsetData {
  game: SentGame;
  /** What the payoffs measure. */
  label: string;
  /** Whether the game is a prediction. */
  features: boolean;
  bySize: boolean;
  /** Stands in for the table of a game that has none. */
  sample: SentSample | null;
  /** The Shapley values of a sampled prediction, if its model gives them exactly. */
  exactValues: number[] | null;
}

export interface SubsetTraits extends PlayedTraits {
  _data: SubsetData;
  player: string;
  size: number | null;
  fractions: boolean;
}
