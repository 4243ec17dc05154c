// `npm run migration:new -- NAME` writes the SQL that takes the last migration to today's schema.
// It uses Prisma's WebAssembly engine, since the native one is a download that may not be reachable.
import { PGlite } from '@electric-sql/pglite';
import { PrismaPg } from '@prisma/adapter-pg';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import * as engine from '@prisma/schema-engine-wasm/schema_engine_bg';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { pglitePool } from '../libs/database/src/pglite-pool.js';
import { emptyDatabase } from './empty-database.mjs';

/** Node has WebAssembly, but its types come only with the DOM's. */
declare const WebAssembly: {
  instantiate(bytes: Buffer, imports: object): Promise<{ instance: { exports: { __wbindgen_start(): void } } }>;
};

const SNAPSHOT = 'prisma/migrations/applied-schema.txt';

const name = process.argv[2] ?? '';
if (!/^[a-z][a-z0-9_]*$/.test(name)) {
  console.error('Name the migration in lower case: npm run migration:new -- add_labels');
  process.exit(2);
}

async function loadEngine(schema: string, scratchDatabase: PGlite): Promise<engine.SchemaEngine> {
  const bindings = import.meta.resolve('@prisma/schema-engine-wasm/schema_engine_bg');
  const wasm = readFileSync(new URL('schema_engine_bg.wasm', bindings));
  const { instance } = await WebAssembly.instantiate(wasm, { './schema_engine_bg.js': engine });
  engine.__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start();
  const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPg(pglitePool(scratchDatabase)));
  return engine.SchemaEngine.new({ datamodels: [['schema.prisma', schema]] }, () => undefined, adapter);
}

function datamodel(content: string): engine.DiffTarget {
  return { tag: 'schemaDatamodel', files: [{ path: 'schema.prisma', content }] };
}

const schema = readdirSync('prisma/schema')
  .sort()
  .map((file) => readFileSync(`prisma/schema/${file}`, 'utf8'))
  .join('\n');
const scratchDatabase = await PGlite.create({ loadDataDir: new Blob([readFileSync(await emptyDatabase())]) });
const schemaEngine = await loadEngine(schema, scratchDatabase);
const { exitCode, stdout } = await schemaEngine.diff({
  from: existsSync(SNAPSHOT) ? datamodel(readFileSync(SNAPSHOT, 'utf8')) : { tag: 'empty' },
  to: datamodel(schema),
  script: true,
  exitCode: true,
  filters: { externalTables: [], externalEnums: [] },
});
await scratchDatabase.close();

if (exitCode === 0) {
  console.log('The schema has not changed.');
} else {
  const folder = `prisma/migrations/${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}_${name}`;
  mkdirSync(folder);
  writeFileSync(`${folder}/migration.sql`, stdout ?? '');
  writeFileSync(SNAPSHOT, schema);
  console.log(`Wrote ${folder}/migration.sql`);
}
