import { expect, test } from "vitest";
import { sceneOf } from "../src/order/scene";
import vectors from "./vectors.json"; // tests/widgets/test_order_vectors.py holds these to Python

test.each(vectors)("edited payoffs get Python's Shapley values (%#)", ({ payoffs, values }) => {
  const players = values.map((_, player) => `x${player}`);
  const game = { players, title: "", units: "", exact: true, table: payoffs.map(() => "0") };
  const edits = Object.fromEntries(payoffs.entries());
  const scene = sceneOf({ game, opening: [], sample: null, prediction: null }, edits);
  expect(scene.values.map(String)).toEqual(values);
});
