/** A failure that the person can fix. Its message is one sentence with the fix, shown without a stack. */
export class UserError extends Error {}
