import type { Problem, ProblemCode } from '@leeway/protocol';
import type { z } from 'zod';
import { issueWords } from './issue-words.js';

/** The hub's no: a stable code, and a sentence that says what to do. */
export class Refusal extends Error {
  constructor(
    readonly code: ProblemCode,
    detail: string,
    readonly extras: Pick<Problem, 'errors' | 'retryAt' | 'accounts'> = {},
  ) {
    super(detail);
  }
}

interface Issue {
  message: string;
  path?: readonly (PropertyKey | { key: PropertyKey })[] | undefined;
}

const MOST_ISSUES_SHOWN = 10;
const LONGEST_PART = 300;

/** Names each field that a schema objected to. */
export function invalidRequest(issues: readonly Issue[]): Refusal {
  const errors = issues.slice(0, MOST_ISSUES_SHOWN).map((issue) => {
    const { path = [] } = issue;
    const message = 'code' in issue ? issueWords(issue as z.core.$ZodIssue) : issue.message;
    const field = path.map((step) => String(typeof step === 'object' ? step.key : step)).join('.') || 'body';
    return { field: field.slice(0, LONGEST_PART), message: message.slice(0, LONGEST_PART) };
  });
  const detail = errors.map(({ field, message }) => `${field}: ${message}`).join('; ');
  return new Refusal('invalid_request', `${detail}.`, { errors });
}

/** For a value that has the right shape and means nothing here. */
export function invalidField(field: string, message: string): Refusal {
  return invalidRequest([{ path: [field], message }]);
}
