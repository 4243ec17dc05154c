import { VERSION } from '@leeway/home/version';
import { z } from 'zod';
import type { CliProcess } from '../process/cli-process.js';
import { CliFailure, type VendorCli } from '../process/vendor-cli.js';
import { failureFromWords } from './failures.js';

/** `codex app-server`, started for a few questions: one that keeps running misses a change of account. */
export class AppServer {
  private lastId = 0;

  private constructor(
    private readonly cli: VendorCli,
    private readonly codex: CliProcess,
  ) {}

  static use<Result>(
    cli: VendorCli,
    { folder, args = [] }: { folder: string; args?: string[] },
    talk: (server: AppServer) => Promise<Result>,
  ): Promise<Result> {
    return cli.converse({ folder, args: ['app-server', ...args] }, async (codex) => {
      const server = new AppServer(cli, codex);
      await server.ask('initialize', { clientInfo: { name: 'leeway', version: VERSION } }, z.unknown());
      codex.send({ method: 'initialized' });
      return talk(server);
    });
  }

  async ask<Shape>(method: string, params: object, schema: z.ZodType<Shape>): Promise<Shape> {
    const id = ++this.lastId;
    this.codex.send({ id, method, params });
    const { result, error } = await this.codex.receive(
      z.object({
        id: z.literal(id),
        // The server's own requests have ids too.
        method: z.never().optional(),
        result: z.unknown().optional(),
        error: z.object({ message: z.string() }).nullish().catch(null),
      }),
    );
    if (error) {
      const signedOut = failureFromWords(error.message).kind === 'signed-out';
      throw new CliFailure(`Codex could not answer ${method}: ${causeOf(error.message)}.`, signedOut);
    }
    const answer = schema.safeParse(result);
    if (!answer.success) throw this.cli.unknownReply(method);
    return answer.data;
  }
}

/** The message can go on to quote the vendor's whole reply, which is private. */
function causeOf(message: string): string {
  const status = /failed: (\d{3} [\w ]+)/.exec(message)?.[1];
  return status ? `OpenAI answered ${status}` : message.replace(/[;{].*|\.$/s, '').slice(0, 200);
}
