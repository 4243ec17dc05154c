import { jest } from '@jest/globals';
import fs from 'node:fs';
import { join, resolve } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { scratchFolder } from '../../../test/support/scratch.js';
import { migrate, openEmbeddedStorage, readBackup, readMigrations, restoreBackup, writeBackup } from './index.js';

const migration = (name, sql) => ({ name, sql, checksum: name });
const FIRST = migration(
  '1_first',
  `CREATE TABLE "Zoo" (id text PRIMARY KEY);
   CREATE TABLE "Animal" (id serial PRIMARY KEY, zoo text REFERENCES "Zoo", facts jsonb, photo bytea, tags text[], born timestamptz, kg float8)`,
);
const SECOND = migration('2_second', `ALTER TABLE "Animal" ADD fed boolean NOT NULL DEFAULT true`);

const open = (folder) => openEmbeddedStorage(folder, resolve('dist'));
const rowsOf = async (sql, { pool } = storage) => (await pool.query(sql)).rows;

const folder = scratchFolder();
let storage, shippedMigrations;
beforeAll(async () => {
  // As a start that was killed while unpacking leaves it.
  fs.mkdirSync(join(folder, 'database'));
  fs.writeFileSync(join(folder, 'database/PG_VERSION'), 'half written');
  fs.writeFileSync(join(folder, 'database.unpacking'), '');
  storage = await open(folder);
  shippedMigrations = await rowsOf('SELECT migration_name AS name, checksum FROM _prisma_migrations ORDER BY 1');
  await storage.pool.query('DROP SCHEMA public CASCADE; CREATE SCHEMA public');
  await migrate(storage.pool, [FIRST]);
  await storage.pool.query(`INSERT INTO "Zoo" VALUES ('Zürich "東京", (1)');
    INSERT INTO "Animal" (zoo, facts, photo, tags, born, kg) VALUES
      ((SELECT id FROM "Zoo"), 'null', '\\x00ff0a', '{"a,b","",NULL}', '2027-01-04 09:00:00.123+02', 0.1),
      (NULL, NULL, NULL, NULL, NULL, NULL)`);
});
afterAll(() => storage.close());

it('starts with every migration applied', () => {
  expect(shippedMigrations).toEqual(readMigrations('prisma/migrations').map(({ sql, ...applied }) => applied));
});

it('flushes each commit to the disk', async () => {
  const fsync = jest.spyOn(fs, 'fsyncSync');
  await storage.pool.query(`INSERT INTO "Zoo" VALUES ('flushed')`);
  expect(fsync).toHaveBeenCalled();
  fsync.mockRestore();
});

it('keeps its rows when opened again', async () => {
  await storage.close();
  storage = await open(folder);
  expect(await rowsOf('SELECT count(*)::int FROM "Zoo"')).toEqual([{ count: 2 }]);
});

it('refuses a database that has lost its version file, and leaves it as it is', async () => {
  const version = join(folder, 'database/PG_VERSION');
  await storage.close();
  fs.renameSync(version, join(folder, 'kept'));
  await expect(open(folder)).rejects.toThrow('has lost its PG_VERSION file, and was left untouched');
  fs.renameSync(join(folder, 'kept'), version);
  storage = await open(folder);
  expect(await rowsOf('SELECT count(*)::int FROM "Zoo"')).toEqual([{ count: 2 }]);
});

it('reuses the space of changed rows once tidied', async () => {
  await storage.pool.query(`CREATE TABLE churn AS SELECT repeat('x', 500) AS text FROM generate_series(1, 1000)`);
  const bytes = async () => (await rowsOf(`SELECT pg_relation_size('churn')::int AS bytes`))[0].bytes;
  const atFirst = await bytes();
  for (let round = 0; round < 8; round++) {
    await storage.pool.query('UPDATE churn SET text = text');
    await storage.tidy();
  }
  expect(await bytes()).toBeLessThan(2.5 * atFirst);
  await storage.pool.query('DROP TABLE churn');
});

describe('migrations', () => {
  it('are applied all or not at all', async () => {
    await expect(migrate(storage.pool, [FIRST, SECOND, migration('3_bad', 'NONSENSE')])).rejects.toThrow(
      'syntax error',
    );
    expect(await rowsOf('SELECT migration_name FROM _prisma_migrations')).toEqual([{ migration_name: '1_first' }]);
  });

  it("refuse a newer version's database", async () => {
    await expect(migrate(storage.pool, [])).rejects.toThrow('written by a newer Leeway (1_first)');
  });

  it('refuse one that changed after it was applied', async () => {
    await expect(migrate(storage.pool, [{ ...FIRST, checksum: 'other' }])).rejects.toThrow('1_first differs');
  });
});

describe('a backup', () => {
  const file = join(scratchFolder(), 'backup.gz');
  const ANIMALS = `SELECT id, zoo, facts::text, photo, tags, born, kg FROM "Animal" ORDER BY id`;
  const restore = async (from, migrations, replace) =>
    restoreBackup(storage.pool, await readBackup(from), migrations, { replace });
  const damaged = (change) => {
    fs.writeFileSync(`${file}.damaged`, change(fs.readFileSync(file)));
    return `${file}.damaged`;
  };
  const rewritten = (change) => damaged((bytes) => gzipSync(change(gunzipSync(bytes).toString())));
  beforeAll(() => writeBackup(storage.pool, {}, fs.createWriteStream(file)));

  it.each([
    ['cut short', () => damaged((bytes) => bytes.subarray(0, -20)), 'cannot be read as a backup'],
    ['without its end', () => rewritten((text) => text.replace('{"end":true}\n', '')), 'was cut short'],
    ['of a newer schema', () => rewritten((text) => text.replace('"1_first"', '"1_first","9_later"')), 'newer Leeway'],
    ['of a newer format', () => rewritten((text) => text.replace('"version":1', '"version":2')), 'newer Leeway'],
    ['of something else', () => rewritten(() => '{}'), 'not a Leeway backup'],
    ['that is missing', () => `${file}.missing`, 'no such file'],
  ])('%s is refused and changes nothing', async (_, make, words) => {
    const before = await rowsOf(ANIMALS);
    await expect(restore(make(), [FIRST], true)).rejects.toThrow(words);
    expect(await rowsOf(ANIMALS)).toEqual(before);
  });

  it('overwrites data only when told to', async () => {
    await expect(restore(file, [FIRST], false)).rejects.toThrow('--replace');
  });

  it('brings back every value, migrates it, and goes on numbering', async () => {
    const before = await rowsOf(ANIMALS);
    await storage.pool.query('DELETE FROM "Animal"');
    await restore(file, [FIRST, SECOND], true);
    expect(await rowsOf(ANIMALS)).toEqual(before);
    expect(await rowsOf('INSERT INTO "Animal" DEFAULT VALUES RETURNING id, fed')).toEqual([{ id: 3, fed: true }]);
  });

  it('replaces a schema with enums, whether the backup was taken before them or after', async () => {
    const withEnum = migration(
      '3_enum',
      `CREATE TYPE "Diet" AS ENUM ('meat', 'leaves'); ALTER TABLE "Animal" ADD diet "Diet" DEFAULT 'meat'`,
    );
    const migrations = [FIRST, SECOND, withEnum];
    await restore(file, migrations, true);
    await storage.pool.query(`UPDATE "Animal" SET diet = 'leaves' WHERE id = 2`);
    await writeBackup(storage.pool, {}, fs.createWriteStream(`${file}.later`));
    await restore(`${file}.later`, migrations, true);
    expect(await rowsOf('SELECT diet FROM "Animal" ORDER BY id')).toEqual([{ diet: 'meat' }, { diet: 'leaves' }]);
  });
});
