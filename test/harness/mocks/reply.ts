import type { ServerResponse } from 'node:http';

export type Headers = Record<string, string | number>;

export interface Reply {
  /** 0 drops the connection. */
  status: number;
  headers?: Headers;
  json?: object;
  /** Sent as server-sent events. */
  events?: ({ type: string } & Record<string, unknown>)[];
}

export function send(response: ServerResponse, { status, headers, json = {}, events }: Reply): void {
  if (status === 0) return void response.destroy();
  response.writeHead(status, { 'content-type': events ? 'text/event-stream' : 'application/json', ...headers });
  const stream = events?.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
  response.end(stream ?? JSON.stringify(json));
}
