import type pg from 'pg';

/** Leeway's tables, each after those that it refers to. */
export async function tablesInOrder(client: pg.ClientBase): Promise<string[]> {
  const { rows } = await client.query<{ name: string; parents: string[] }>(`
    SELECT child.relname::text AS name, ARRAY(
      SELECT parent.relname::text FROM pg_constraint JOIN pg_class parent ON parent.oid = confrelid
      WHERE conrelid = child.oid AND confrelid <> child.oid
    ) AS parents
    FROM pg_class child
    WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace AND relname <> '_prisma_migrations'
    ORDER BY 1`);
  const parentsOf = new Map(rows.map(({ name, parents }) => [name, parents]));
  const ordered = new Set<string>();
  const visit = (table: string): void => {
    parentsOf.get(table)?.forEach(visit);
    ordered.add(table);
  };
  for (const { name } of rows) visit(name);
  return [...ordered];
}
