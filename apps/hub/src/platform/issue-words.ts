import type { z } from 'zod';

const TYPES: Partial<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};
const FORMATS: Partial<Record<string, string>> = {
  url: 'an address that starts with http:// or https://',
  datetime: 'a time such as 2027-01-04T09:00:00Z',
};
const UNITS: Partial<Record<string, string>> = { string: 'characters', array: 'items' };

/** The validator's own wording starts with a capital. A schema's message does not, and is kept. */
const VALIDATOR_WORDING = /^(Too |Invalid |Unrecognized )/;

function boundWords(origin: string, bound: string): string {
  const unit = UNITS[origin];
  return unit ? `must have ${bound} ${unit}` : `must be ${bound}`;
}

/** What is wrong with a field, to follow its name: "must be at most 1000". */
export function issueWords(issue: z.core.$ZodIssue): string {
  if (!VALIDATOR_WORDING.test(issue.message)) return issue.message;
  switch (issue.code) {
    case 'too_big':
      return boundWords(issue.origin, `${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}`);
    case 'too_small':
      if (issue.origin in UNITS && issue.minimum === 1) return 'must not be empty';
      return boundWords(issue.origin, `${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`);
    case 'invalid_type':
      return issue.message.endsWith('undefined') ? 'is required' : `must be ${TYPES[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      return `must be one of ${issue.values.map(String).join(', ')}`;
    case 'invalid_format':
      return `must be ${FORMATS[issue.format] ?? `a valid ${issue.format}`}`;
    case 'unrecognized_keys':
      return `has no field called ${issue.keys.map((key) => `"${key}"`).join(' or ')}`;
    case 'invalid_key':
      return `its name ${issue.issues.map(issueWords).join(', and ')}`;
    default:
      return issue.message;
  }
}
