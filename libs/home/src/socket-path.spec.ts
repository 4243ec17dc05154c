import { once } from 'node:events';
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { scratchFolder } from '../../../test/support/scratch.js';
import { shortSocketPath } from './socket-path.js';

it('keeps a path that fits, counting bytes and not characters', () => {
  expect(shortSocketPath('/' + 'e'.repeat(102)).path).toBe('/' + 'e'.repeat(102));
  const accented = shortSocketPath(`/${'é'.repeat(50)}/agent.sock`);
  accented.release();
  expect(accented.path).toMatch(/^\/tmp\/leeway-\w+\/home\/agent\.sock$/);
});

it('binds and reaches a socket in a deep home, and leaves only the socket behind', async () => {
  const socket = join(scratchFolder(), 'deep '.repeat(40), 'agent.sock');
  mkdirSync(dirname(socket));
  const [bound, dialled] = [shortSocketPath(socket), shortSocketPath(socket)];
  const server = createServer((caller) => caller.end('hello')).listen(bound.path);
  await once(server, 'listening');
  bound.release();

  expect(await text(connect(dialled.path))).toBe('hello');
  dialled.release();
  expect(statSync(socket).isSocket()).toBe(true);
  expect([bound, dialled].map(({ path }) => existsSync(dirname(dirname(path))))).toEqual([false, false]);
  server.close();
});
