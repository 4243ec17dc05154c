import fastifyStatic from '@fastify/static';
import type { FastifyInstance } from 'fastify';
import { join } from 'node:path';

const PAGE_HEADERS = {
  'content-security-policy':
    "default-src 'self'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
    "frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

/** The console's own paths: not the API's, and not a file's. */
const PAGE = /^\/(?!v1(\/|$)|api(\/|$))[^.]*$/;

/** The console's files are open: they hold no data, and the page signs in by itself. */
export async function serveConsole(server: FastifyInstance, assetsFolder: string): Promise<void> {
  await server.register(fastifyStatic, { root: join(assetsFolder, 'console'), serve: false, preCompressed: true });
  server.get<{ Params: { '*': string } }>('/*', (request, reply) => {
    const path = `/${request.params['*']}`;
    // Vite names each asset by its content.
    const caching = path.startsWith('/assets/') ? { maxAge: '1y', immutable: true } : { maxAge: 0 };
    return reply.headers(PAGE_HEADERS).sendFile(PAGE.test(path) ? 'index.html' : path, caching);
  });
}
