/** An address as it may be shown on a screen. */
export function withoutPassword(address: string): string {
  const url = new URL(address);
  if (!url.password) return address;
  url.password = '***';
  return url.href;
}
