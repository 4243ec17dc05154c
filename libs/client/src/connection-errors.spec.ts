import { localNetworkAdvice } from './connection-errors.js';

it('names Local Network Privacy on a Mac that finds no route, and nowhere else', () => {
  expect(localNetworkAdvice('connect EHOSTUNREACH 192.168.1.5:7433', 'darwin')).toContain('Local Network');
  expect(localNetworkAdvice('ECONNREFUSED', 'darwin') + localNetworkAdvice('EHOSTUNREACH', 'linux')).toBe('');
});
