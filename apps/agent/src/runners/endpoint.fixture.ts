import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

/** An OpenAI-compatible endpoint that keeps each request waiting until a test answers it. */
export class HeldEndpoint {
  readonly requests = new Map<string, { authorization?: string; model: string; response: ServerResponse }>();
  url = '';
  private readonly server = createServer(async (request, response) => {
    const { model, messages } = (await json(request)) as { model: string; messages: { content: string }[] };
    this.requests.set(messages.at(-1)!.content, { authorization: request.headers.authorization, model, response });
  });

  async start() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/v1`;
    return this;
  }

  answer(prompt: string, content: string) {
    const chunk = { choices: [{ delta: { content }, finish_reason: 'stop' }] };
    const { response } = this.requests.get(prompt)!;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  }

  slowDown(prompt: string, seconds: number) {
    this.requests.get(prompt)!.response.writeHead(429, { 'retry-after': seconds }).end('{}');
  }

  stop() {
    this.server.close().closeAllConnections();
  }
}
