import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

/** The same seed gives the same faults and the same work, in the same order. */
export function dice(seed: number) {
  const generator = xoroshiro128plus(seed);
  generator.jump();
  const between = (least: number, most: number) => uniformInt(generator, least, most);
  return { between, oneOf: <T>(choices: readonly T[]): T => choices[between(0, choices.length - 1)] };
}

export type Dice = ReturnType<typeof dice>;
