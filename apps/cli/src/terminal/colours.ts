import picocolors from 'picocolors';

/** Node's own test honours `NO_COLOR` and `TERM=dumb`. */
export const colours = picocolors.createColors(process.stdout.isTTY && process.stdout.hasColors());
