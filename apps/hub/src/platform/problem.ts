import { storageFailureOf } from '@leeway/database';
import { LIMITS, type Problem, PROBLEM_STATUS } from '@leeway/protocol';
import { HttpException, Logger } from '@nestjs/common';
import { STATUS_CODES } from 'node:http';
import { Refusal } from './refusal.js';

const logger = new Logger('Requests');

/** Whatever was thrown, as the problem that the caller is told. A fault's details go only to the log. */
export function problemOf(thrown: unknown): Problem {
  const { code, message, extras } = refusalOf(thrown);
  const status = PROBLEM_STATUS[code];
  return { type: 'about:blank', title: STATUS_CODES[status] ?? code, status, code, detail: message, ...extras };
}

function refusalOf(thrown: unknown): Refusal {
  if (thrown instanceof Refusal) return thrown;
  const status = thrown instanceof HttpException ? thrown.getStatus() : (thrown as { statusCode?: number }).statusCode;
  if (status !== undefined && status < 500) return frameworkRefusal(status, (thrown as Error).message);

  logger.error(thrown);
  switch (storageFailureOf(thrown)) {
    case 'disk-full':
      return new Refusal('disk_full', "The hub's disk is full, so this was not stored. Free some space and try again.");
    case 'unreachable':
      return new Refusal('unavailable', 'The hub cannot reach its database. Try again in a moment.');
    case null:
      return new Refusal('internal', "The hub failed on this request. The cause is in the hub's log.");
  }
}

function frameworkRefusal(status: number, message: string): Refusal {
  switch (status) {
    case 404:
      return new Refusal('not_found', 'There is no such route. GET /v1/openapi.json lists them all.');
    case 413:
      return new Refusal('too_large', `A body may be at most ${LIMITS.bodyBytes} bytes.`);
    case 415:
      return new Refusal('unsupported_media_type', 'Send the body as JSON, with Content-Type: application/json.');
    default:
      return new Refusal('invalid_request', message);
  }
}
