/**
 * A backup is gzipped JSON lines: one header, each table's rows with parents before children, and an end mark.
 * Rows are PostgreSQL's own record literals, which every version reads back exactly.
 */
export const BACKUP_FORMAT = 'leeway-backup';
export const BACKUP_VERSION = 1;

export interface BackupHeader {
  format: typeof BACKUP_FORMAT;
  version: number;
  createdAt: string;
  /** The schema that the rows fit. */
  migrations: string[];
  /** The hub's files outside the database, by name. */
  files: Record<string, string>;
}

export type BackupLine = { table: string; rows: string[] } | { end: true };
