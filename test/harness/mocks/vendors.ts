import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer as createHttpServer, type IncomingMessage } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import type { AddressInfo, Socket } from 'node:net';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { scratchFolder } from '../../support/scratch.js';
import { ANTHROPIC_HOSTS, answerAsAnthropic, claudeToken, signInToClaude } from './anthropic.js';
import { throwawayCertificate } from './certificate.js';
import { type MockAccount, ScriptedModel } from './model.js';
import { answerAsOpenAi, codexToken, signInToCodex } from './openai.js';
import { type Reply, send } from './reply.js';

const HOUR_MS = 3600_000;

export interface Vendors {
  model: ScriptedModel;
  /** Points the CLIs at the mocks. Add HOME. */
  env: Record<string, string>;
  /** The part of `env` that a machine's config has to let through. */
  passEnv: string[];
  account(harness: MockAccount['harness'], name: string, facts?: Partial<MockAccount>): MockAccount;
  /** Writes a signed-in profile into a home, and answers with its folder. */
  signIn(home: string, label: string, account: MockAccount): string;
  stop(): void;
}

/** Both vendors' servers on loopback. Nothing is ever forwarded. */
export async function startVendors(): Promise<Vendors> {
  if (Object.keys(networkInterfaces()).join() !== 'lo') {
    throw new Error('The real CLIs run only where loopback is the whole network. Use npm run test:harness.');
  }
  const model = new ScriptedModel();
  const accounts: MockAccount[] = [];
  const answer = async (request: IncomingMessage): Promise<Reply> => {
    const anthropic = ANTHROPIC_HOSTS.includes(request.headers.host ?? '');
    const tokenOf = anthropic ? claudeToken : codexToken;
    const account = accounts.find((known) => request.headers.authorization === `Bearer ${tokenOf(known)}`);
    const path = request.url!.split('?')[0]!;
    return (anthropic ? answerAsAnthropic : answerAsOpenAi)(model, account, path, await text(request));
  };

  const { authority, ...tls } = await throwawayCertificate(ANTHROPIC_HOSTS);
  const authorityFile = join(scratchFolder(), 'authority.pem');
  writeFileSync(authorityFile, authority);

  const server = createHttpsServer(tls, (request, response) => {
    answer(request).then(
      (reply) => send(response, reply),
      () => response.destroy(),
    );
  });
  // Sends Codex straight from its WebSocket to plain requests.
  server.on('upgrade', (_, socket) => socket.end('HTTP/1.1 426 Upgrade Required\r\ncontent-length: 0\r\n\r\n'));
  // Claude Code's account calls ignore its base URL, but honour a proxy.
  const proxy = createHttpServer().on('connect', (_, socket) => {
    socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
    server.emit('connection', socket);
  });

  const sockets = new Set<Socket>();
  const [serverPort, proxyPort] = await Promise.all(
    [server, proxy].map(async (listener) => {
      listener.on('connection', (socket: Socket) => sockets.add(socket.on('error', () => undefined)));
      await once(listener.listen(0, '127.0.0.1'), 'listening');
      return (listener.address() as AddressInfo).port;
    }),
  );
  const origin = `https://127.0.0.1:${serverPort}`;
  const passed = {
    CODEX_REFRESH_TOKEN_URL_OVERRIDE: `${origin}/oauth/token`,
    CODEX_REVOKE_TOKEN_URL_OVERRIDE: `${origin}/oauth/revoke`,
    CODEX_AUTHAPI_BASE_URL: origin,
    // Ten retries, the default, take minutes.
    CLAUDE_CODE_MAX_RETRIES: '2',
  };

  return {
    model,
    env: {
      ...passed,
      PATH: process.env.PATH!,
      TMPDIR: process.env.TMPDIR!,
      CLAUDE_CODE_TMPDIR: process.env.TMPDIR!,
      XDG_RUNTIME_DIR: scratchFolder(),
      HTTPS_PROXY: `http://127.0.0.1:${proxyPort}`,
      NO_PROXY: '127.0.0.1',
      NODE_EXTRA_CA_CERTS: authorityFile,
      CODEX_CA_CERTIFICATE: authorityFile,
      DISABLE_TELEMETRY: '1',
      DISABLE_ERROR_REPORTING: '1',
      DISABLE_AUTOUPDATER: '1',
    },
    passEnv: Object.keys(passed),
    account(harness, name, facts) {
      const account = { ...freshAccount(harness, name), ...facts };
      accounts.push(account);
      return account;
    },
    signIn(home, label, account) {
      const isDefault = label === 'default';
      const folder = join(home, `.${account.harness}${isDefault ? '' : `-${label}`}`);
      if (account.harness === 'codex') signInToCodex(account, folder, origin);
      else signInToClaude(account, folder, join(isDefault ? home : folder, '.claude.json'));
      return folder;
    },
    stop() {
      server.close();
      proxy.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

/** In whole seconds, as the vendors' headers give it. */
export function hoursFromNow(hours: number): Date {
  return new Date(Math.floor((Date.now() + hours * HOUR_MS) / 1000) * 1000);
}

function freshAccount(harness: MockAccount['harness'], name: string): MockAccount {
  return {
    harness,
    name,
    plan: harness === 'claude' ? 'max_20x' : 'plus',
    sessionPercent: 5,
    weekPercent: 10,
    modelWeekPercent: 3,
    sessionResetsAt: hoursFromNow(2),
    weekResetsAt: hoursFromNow(72),
    revoked: false,
    usageStatus: 200,
    usageReads: 0,
  };
}
