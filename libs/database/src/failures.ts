/** What a failure of storage means to whoever asked. */
export type StorageFailure = 'disk-full' | 'unreachable';

/** The system's code, and PostgreSQL's. */
const DISK_FULL = new Set(['ENOSPC', 'EDQUOT', '53100']);

const UNREACHABLE = new Set([
  ...['ECONNREFUSED', 'ECONNRESET', 'EHOSTUNREACH', 'ENETUNREACH', 'EAI_AGAIN', 'EPIPE'],
  // PostgreSQL is shutting down, has crashed, or is starting.
  ...['57P01', '57P02', '57P03'],
  // Prisma's codes, and its adapter's, which are all that a raw query or a commit fails with.
  ...['P1001', 'P1002', 'P1008', 'P1017', 'P2024', 'P2028'],
  ...['DatabaseNotReachable', 'ConnectionClosed', 'SocketTimeout'],
  // `pg` gives these no code.
  'Connection terminated',
  'Connection terminated unexpectedly',
  'Connection terminated due to connection timeout',
  'Client has encountered a connection error and is not queryable',
  'Client was closed and is not queryable',
  'timeout exceeded when trying to connect',
]);

/** The fields by which Node, `pg`, Prisma and its adapter name an error, and hold the one that caused it. */
interface Thrown {
  code?: string;
  kind?: string;
  originalCode?: string;
  message?: string;
  cause?: Thrown;
  meta?: { driverAdapterError?: Thrown };
}

export function storageFailureOf(thrown: unknown): StorageFailure | null {
  const names = namesOf(thrown as Thrown | undefined);
  if (names.some((name) => DISK_FULL.has(name))) return 'disk-full';
  return names.some((name) => UNREACHABLE.has(name)) ? 'unreachable' : null;
}

function namesOf(thrown: Thrown | undefined): string[] {
  if (!thrown) return [];
  const { code, kind, originalCode, message, cause, meta } = thrown;
  const own = [code, kind, originalCode, message].filter((name) => name !== undefined);
  return [...own, ...namesOf(cause), ...namesOf(meta?.driverAdapterError)];
}
