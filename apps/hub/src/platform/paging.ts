import type { PageQuery } from '@leeway/protocol';

export interface Page<Row> {
  rows: Row[];
  nextCursor: string | null;
}

/** Prisma's arguments for one page in id order. It asks for one row more, to learn whether a next page exists. */
export function byId({ limit, cursor }: PageQuery): {
  where: { id: { gt: string } };
  orderBy: { id: 'asc' };
  take: number;
} {
  return { where: { id: { gt: cursor ?? '' } }, orderBy: { id: 'asc' }, take: limit + 1 };
}

/** Cuts rows that start after the cursor down to one page. */
export function pageOf<Row>(rows: Row[], { limit }: PageQuery, cursorOf: (row: Row) => string): Page<Row> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { rows: rows.slice(0, limit), nextCursor: last === undefined ? null : cursorOf(last) };
}
