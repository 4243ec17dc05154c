import { usedBytes } from './mac-memory.js';

it.each([4096, 16_384])('counts pages of the %i bytes that vm_stat names', (pageBytes) => {
  const vmStat = `Mach Virtual Memory Statistics: (page size of ${pageBytes} bytes)
Pages free:                                4000.
Pages wired down:                        200000.
Pages purgeable:                           1000.
File-backed pages:                        30000.
Anonymous pages:                         801000.
Pages stored in compressor:             1500000.
Pages occupied by compressor:            500000.
`;
  expect(usedBytes(vmStat)).toBe(1_500_000 * pageBytes);
});
