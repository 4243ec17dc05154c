import { Database, takeLock } from '@leeway/database';
import { Logger } from '@nestjs/common';
import pg from 'pg';
import { problemOf } from './problem.js';

beforeAll(() => Logger.overrideLogger(false));

/** What the real Prisma throws when its connection fails on one statement. */
function thrownAt(statement: RegExp, failure: Error) {
  const query = async ({ text }) => {
    if (statement.test(text)) throw failure;
    return { fields: [], rows: [], rowCount: 0 };
  };
  const connection = Object.assign(new pg.Client(), { query, release: () => undefined });
  const database = new Database(Object.assign(new pg.Pool(), { connect: async () => connection }));
  return database
    .$transaction(async (tx) => {
      await takeLock(tx, 'settings');
      await tx.settingOverrides.findMany();
    })
    .catch((thrown) => thrown);
}

describe.each([/BEGIN/, /pg_advisory/, /SettingOverrides/, /COMMIT/])('a failure at %s', (statement) => {
  it.each(['ECONNRESET', 'ECONNREFUSED', 'ETIMEDOUT', 'ENOTFOUND', 'EHOSTUNREACH', 'EAI_AGAIN', 'EPIPE'])(
    'with %s is an outage, which may be tried again',
    async (code) => {
      const failure = Object.assign(new Error(`read ${code}`), { code, errno: -1, syscall: 'read' });
      expect(problemOf(await thrownAt(statement, failure))).toMatchObject({ status: 503, code: 'unavailable' });
    },
  );

  const fromServer = (code: string, message: string) =>
    Object.assign(new pg.DatabaseError(message, 0, 'error'), { code, severity: 'ERROR' });

  it.each([
    ['unavailable', new Error('Connection terminated unexpectedly')],
    ['unavailable', fromServer('57P01', 'terminating connection due to administrator command')],
    ['disk_full', fromServer('53100', 'could not extend file')],
    ['internal', new Error('Oops')],
    ['internal', fromServer('22P02', 'invalid input: "fix ENOSPC and ECONNRESET"')],
  ])('is %s with %s', async (code, failure) => {
    expect(problemOf(await thrownAt(statement, failure))).toMatchObject({ code });
  });
});
