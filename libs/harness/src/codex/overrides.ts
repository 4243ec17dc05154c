export type TomlValue = string | number | boolean | TomlValue[] | { [key: string]: TomlValue };

/** Config for one run only: nothing is written to the profile. */
export function overrides(settings: Record<string, TomlValue>): string[] {
  return Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${inlineToml(value)}`]);
}

/** `-c` takes one inline value, a form that TOML libraries do not write. Its scalars are JSON's. */
function inlineToml(value: TomlValue): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(',')}]`;
  if (typeof value !== 'object') return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}=${inlineToml(inner)}`);
  return `{${pairs.join(',')}}`;
}
