export * from './backup/read-backup.js';
export * from './backup/restore-backup.js';
export * from './backup/write-backup.js';
export * from './database.js';
export { Prisma } from './generated/client.js';
export type * as Rows from './generated/client.js';
export * from './job-pool.js';
export * from './migrate.js';
export * from './storage.js';
