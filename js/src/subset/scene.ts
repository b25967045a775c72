/** What every part of the view needs to know, and how it writes a number. */

import { type Amount, parseAmount, subtract } from "../shared/amount";
import { addsUp, clip, Notation, operand } from "../shared/format";
import { textWidth } from "../shared/geometry";
import { badges, playerColour, signColour } from "../shared/players";
import { type Subset, type Term, weightedSum } from "./terms";
import type { SubsetData } from "./traits";

export type Scene = ReturnType<typeof sceneOf>;

export function sceneOf(data: SubsetData, player: number, terms: Term[], fractions: boolean) {
  const { players } = data.game;
  // The player's own terms set the precision, so that a weak player's figures keep their digits.
  const scale = Math.max(...terms.map(({ added }) => Math.abs(+added)));
  const notation = new Notation(scale, fractions);
  const show = (x: Amount) => notation.show(x);
  return {
    ...data,
    players,
    n: players.length,
    estimated: data.sample?.means === null,
    /** The names, if together they fit so many pixels, and else what is on their chips. */
    namesWithin: (room: number) => (textWidth(players.join("")) > room ? badges(players) : players),
    names: players.map((name) => clip(name, 24)),
    player,
    terms,
    total: weightedSum(terms),
    show,
    /** Up to the equals sign, which is ≈ if the figures as they are written don't add up. */
    difference({ after, before, added }: Subset) {
      const sign = addsUp([show(before), show(added)], show(after)) ? "=" : "≈";
      return `${show(after)} − ${operand(show(before))} ${sign}`;
    },
    colour: (x: Amount) => (data.features ? signColour(+x) : playerColour(player, players.length)),
    isRounded(x: Amount) {
      const error = Math.abs(+subtract(x, parseAmount(show(x))!));
      return error > (typeof x === "number" ? scale * 1e-9 : 0);
    },
  };
}

export function withCommas<Item>(items: Item[]): (Item | string)[] {
  return items.flatMap((item, i) => (i ? [", ", item] : [item]));
}
