const SETTLE_MS = 700;

let last: { place: DOMRect; untilMs: number } | undefined;

function overlaps(one: DOMRect, other: DOMRect): boolean {
  return one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
}

/** A change may move the rows, so that the second half of a double click lands on another row's button. */
export function isSecondPress(place: DOMRect): boolean {
  return last !== undefined && performance.now() < last.untilMs && overlaps(place, last.place);
}

export function noteChangeAt(place: DOMRect): void {
  last = { place, untilMs: performance.now() + SETTLE_MS };
}
