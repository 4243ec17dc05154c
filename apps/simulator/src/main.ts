// Stands in for the vendors' CLIs: `simulator.mjs VENDOR_FOLDER claude|codex ARGS…`.
import { Vendor } from '@leeway/simulation';
import { claude } from './claude/claude.js';
import { codex } from './codex/codex.js';
import { Invocation } from './invocation.js';

const [vendorFolder = '', harness, ...args] = process.argv.slice(2);
const vendor = new Vendor(vendorFolder);

process.exitCode = await (harness === 'claude'
  ? claude(new Invocation(vendor, 'claude', args))
  : codex(new Invocation(vendor, 'codex', args)));
