import type { IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';

/** The hub's artifact routes, in memory. */
export class FakeArtifacts {
  readonly stored = new Map<string, Buffer>();
  /** Answers every request with this refusal. */
  refusal: { status: number; detail: string } | null = null;
  refused = 0;

  readonly serve = async (request: IncomingMessage, response: ServerResponse) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://hub');
    const id = pathname.split('/').at(-1)!;
    const held = this.stored.get(id) ?? Buffer.alloc(0);
    const answer = (body: object, status = 200) =>
      response
        .writeHead(status, { 'content-type': status === 200 ? 'application/json' : 'application/problem+json' })
        .end(JSON.stringify(body));
    if (this.refusal) {
      this.refused += 1;
      return answer(this.refusal, this.refusal.status);
    }
    if (request.method === 'GET') {
      const offset = Number(searchParams.get('offset'));
      if (held.length === 0) return answer({ status: 404, detail: 'There is no such bundle.' }, 404);
      return answer({ bytes: held.length, offset, data: held.toString('base64', offset) });
    }
    const { offset, data } = (await json(request)) as { offset: number; data: string };
    if (offset === held.length) this.stored.set(id, Buffer.concat([held, Buffer.from(data, 'base64')]));
    return answer({ nextOffset: this.stored.get(id)?.length ?? 0 });
  };
}
