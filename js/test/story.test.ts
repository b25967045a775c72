import fc from "fast-check";
import { expect, test } from "vitest";
import * as story from "../src/order/story";
import { permutations } from "../src/shared/game";

const small: story.Plan = { orders: permutations([0, 1, 2]), opening: [1, 0, 2], sampled: false };
const alone: story.Plan = { orders: [[0]], opening: [0], sampled: false };
// Random orders may repeat, and each repeat counts.
const large: story.Plan = {
  orders: [
    [2, 1, 0],
    [2, 1, 0],
    [0, 2, 1],
  ],
  opening: [2, 1, 0],
  sampled: true,
};

test.each([small, alone, large])("Step, Back and the scrubber agree at every position (%#)", (plan) => {
  let state = story.start(plan);
  for (let position = 1; position <= story.lastPosition(plan); position++) {
    const next = story.forward(plan, state, false);
    expect(story.position(plan, next)).toBe(position);
    expect(story.seek(plan, story.start(plan), position)).toEqual(next);
    expect(story.back(plan, next)).toEqual(state);
    state = next;
  }
  expect(state.closed).toBe(true);
});

function anyPlay(plan: story.Plan) {
  type Move = (state: story.State) => story.State;
  const moves = fc.oneof(
    fc.boolean().map(
      (ask): Move =>
        (state) =>
          story.forward(plan, state, ask),
    ),
    fc.constant<Move>((state) => story.back(plan, state)),
    fc.nat(story.lastPosition(plan)).map(
      (to): Move =>
        (state) =>
          story.seek(plan, state, to),
    ),
    fc.constantFrom(...small.orders).map(
      (order): Move =>
        (state) =>
          story.reorder(plan, state, order, false),
    ),
  );
  return fc
    .array(moves, { maxLength: 60, size: "max" })
    .map((all) => all.reduce((state, move) => story.settle(plan, move(state)), story.start(plan)));
}

test.each([small, large])("whatever was done before, playing on counts each order once (%#)", (plan) => {
  const check = fc.property(anyPlay(plan), (played) => {
    let state = played;
    for (let step = 0; step < 30; step++) state = story.forward(plan, state, false);
    expect(state.finished.toSorted()).toEqual([...plan.orders.keys()]);
    expect(state.closed).toBe(true);
  });
  fc.assert(check, { seed: 0, numRuns: 300 });
});

test("in a large game a dragged order never enters the mean, even if it is the next random one", () => {
  let state = story.reorder(large, story.start(large), [2, 1, 0], false);
  for (let step = 0; step < 3; step++) state = story.forward(large, state, false);
  expect([state.step, state.finished]).toEqual([3, []]);
});

test("a visit to an earlier cell leaves the mean alone", () => {
  const end = story.seek(small, story.start(small), story.lastPosition(small));
  const visited = story.visit(small, end, 1, 2);
  expect([visited.order, visited.step, visited.finished]).toEqual([[0, 2, 1], 2, end.finished]);
});

test("Back from a visit never takes an order out of the mean", () => {
  const end = story.seek(small, story.start(small), 18);
  expect(story.back(small, story.visit(small, end, 1, 3)).finished).toEqual(end.finished);
});
