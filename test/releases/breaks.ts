const PROSE = ['description', 'summary', 'title', 'info', 'operationId', 'tags'];
const UPPER_BOUNDS = ['maximum', 'maxLength', 'maxItems'];
const INPUT = /\.(requestBody|parameters|inputSchema)\b/;

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** What `now` has taken away from `released`, or newly demands of a caller. Additions are no break. */
export function breaks(released: unknown, now: unknown, path = ''): string[] {
  if (!isObject(released) || !isObject(now)) return released === now ? [] : [`${path} was ${JSON.stringify(released)}`];
  if (Array.isArray(released)) {
    const present = Object.values(now);
    return released.flatMap((item) =>
      present.some((other) => breaks(item, other, path).length === 0) ? [] : [`${path} lost ${JSON.stringify(item)}`],
    );
  }
  const isInput = INPUT.test(path);
  const holdsFields = path.endsWith('.properties');
  const taken = Object.entries(released).flatMap(([key, value]) => {
    if (!holdsFields && (PROSE.includes(key) || (isInput && key === 'required'))) return [];
    if (!holdsFields && UPPER_BOUNDS.includes(key) && Number(now[key] ?? Infinity) >= Number(value)) return [];
    return breaks(value, now[key], `${path}.${key}`);
  });
  const demanded = isInput && !holdsFields ? demands(now).filter((name) => !demands(released).includes(name)) : [];
  return [...taken, ...demanded.map((name) => `${path} now requires ${name}`)];
}

/** A schema lists the fields it requires; a parameter or body says `true` of itself. */
function demands({ required }: Record<string, unknown>): unknown[] {
  return [required || []].flat();
}
