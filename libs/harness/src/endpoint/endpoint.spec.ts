import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { askEndpoint, type ChatEndpoint, runEndpoint } from './endpoint.js';

let answer: (response: ServerResponse) => void;
let received: object;
let endpoint: ChatEndpoint;

const server = createServer(async (request, response) => {
  received = { url: request.url, authorization: request.headers.authorization, body: await json(request) };
  answer(response);
});
beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  endpoint = { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1/`, model: 'small', apiKey: 'k3y' };
});
afterAll(() => server.close().closeAllConnections());

const delta = (content: string) => ({ choices: [{ delta: { content } }] });
const events = (...chunks: object[]) => chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\r\n\r\n`).join('');
const DONE = 'data: [DONE]\n\n';

it('streams an answer and counts its tokens', async () => {
  const usage = { prompt_tokens: 30, completion_tokens: 2, prompt_tokens_details: { cached_tokens: 10 } };
  answer = (response) => response.end(events(delta('Zo'), delta('ë'), { choices: [], usage }) + DONE);
  const pieces: string[] = [];

  const { outcome } = await runEndpoint(endpoint, { prompt: 'Name?', onText: (text) => pieces.push(text) });

  expect(pieces).toEqual(['Zo', 'ë']);
  expect(outcome).toEqual({ kind: 'done', result: 'Zoë', tokens: { input: 20, cachedInput: 10, output: 2 } });
  expect(received).toMatchObject({
    url: '/v1/chat/completions',
    authorization: 'Bearer k3y',
    body: { model: 'small', messages: [{ role: 'user', content: 'Name?' }] },
  });
});

it.each([
  ['length', 'Half an', /length limit/],
  ['length', '', /length limit/],
  ['content_filter', 'Half an', /content filter/],
])('is not done when it finishes with %s after %j', async (finish_reason, text, reason) => {
  answer = (response) => response.end(events(delta(text), { choices: [{ finish_reason }] }) + DONE);

  const { outcome } = await runEndpoint(endpoint, { prompt: '' });

  expect(outcome).toEqual({ kind: 'failed', reason: expect.stringMatching(reason), result: text || undefined });
});

it.each([
  [429, { message: 'Slow down' }, 'slowed', '429 Slow down'],
  [503, 'server busy', 'slowed', '503 server busy'],
  [429, { message: 'No credit', code: 'insufficient_quota' }, 'failed', '429 No credit'],
  [401, { message: 'Bad key k3y' }, 'failed', '401 Bad key [key]'],
])('tells %i %j apart as %s', async (status, error, kind, words) => {
  answer = (response) => response.writeHead(status, { 'retry-after': '7' }).end(JSON.stringify({ error }));

  expect(await runEndpoint(endpoint, { prompt: '' })).toEqual({
    outcome: { kind, reason: `The endpoint answered: ${words}` },
    retryAfterMs: 7000,
  });
});

it.each([
  ['ends early', events(delta('Half')), 'failed'],
  ['reports an overload', events(delta('Half'), { error: { message: 'Busy', code: 503 } }) + DONE, 'slowed'],
])('keeps what was said when the stream %s', async (_, body, kind) => {
  answer = (response) => response.end(body);

  expect((await runEndpoint(endpoint, { prompt: '' })).outcome).toMatchObject({ kind, result: 'Half' });
});

it('stops in mid-answer', async () => {
  const stop = new AbortController();
  answer = (response) => response.write(events(delta('Half')));

  const { outcome } = await runEndpoint(endpoint, { prompt: '', signal: stop.signal, onText: () => stop.abort() });

  expect(outcome).toMatchObject({ kind: 'stopped', result: 'Half' });
});

it('names the cause when the connection fails', async () => {
  answer = (response) => response.destroy();

  expect((await runEndpoint(endpoint, { prompt: '' })).outcome.reason).toMatch(
    /^The request to http.* failed: other side closed/,
  );
});

it('answers a question, or gives up at the deadline', async () => {
  const question = { instructions: 'Plan.', text: 'Tasks', model: 'tiny' };
  answer = (response) => response.end(events(delta('{}')) + DONE);
  expect(await askEndpoint(endpoint, { ...question, deadlineMs: 120_000 })).toMatchObject({ ok: true, text: '{}' });
  expect(received).toMatchObject({ body: { model: 'tiny', messages: [{ role: 'system' }, { role: 'user' }] } });

  answer = () => undefined;
  expect(await askEndpoint(endpoint, { ...question, deadlineMs: 50 })).toEqual({
    ok: false,
    reason: 'The endpoint did not answer within 0s.',
  });
});
