/** What `ModelWidget` and `ModelViewData` send. A Python test holds these types to them. */
import type { Output } from "../shared/output";

/** A number, a category's label, a date as 2020-01-16, or null for a missing value. */
export type Edit = number | string | null;

export interface ModelTraits {
  row: number;
  feature: string;
  /** Pairs, as a column's name is no safe key: it may be `constructor` or `__proto__`. */
  edits: [string, Edit][];
  show_orders: boolean;
  panels: string[];
  _data: ModelData;
  /** The labels that each column can be set to. A saved page has none. */
  _choices: [string, string[]][];
}

/** Every buffer has an entry for each row: a float64, unless it says otherwise. */
export interface ModelData {
  title: string;
  output: Output;
  base: number;
  /** 0 if the game has no background. */
  backgroundSize: number;
  /** How many orders an estimate rests on, for each background row. Null if the values are exact. */
  estimateOrders: number | null;
  predictions: DataView;
  /** Null if they are just the positions. */
  rowLabels: string[] | null;
  features: SentFeature[];
}

export interface SentFeature {
  name: string;
  /** One, or a group's several. */
  columns: SentColumn[];
  shap: DataView;
  /** Null if the SHAP values are exact. */
  errors: DataView | null;
  /** Each dot's place in the swarm: an int8 from −127 to 127. */
  heights: DataView;
  /** The column that seems to interact most with this feature. */
  partner: string | null;
}

export interface SentColumn {
  name: string;
  kind: "number" | "category" | "date";
  labels: string[];
  /** NaN if missing. A category is its position in `labels`, and a date is days since 1970. */
  values: DataView;
  /** The dependence plot's axis and histogram: the `FeatureAxis` of shapwidget/plots/features.py. */
  ruler: { low: number; high: number; step: number; bar_each: boolean; counts: number[]; missing: number };
  /** A byte from 0 for the lowest value to 254 for the highest, or 255 for grey. */
  shades: DataView;
}

/** One row's SHAP values, in the order of the features. It is the answer to a question of kind "edited". */
export interface RowExplanation {
  shap: number[];
  errors: number[] | null;
  prediction: number;
}
