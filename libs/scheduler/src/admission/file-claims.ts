import type { ScheduledTask } from '../types.js';

export interface Conflict {
  with: ScheduledTask;
  /** As the waiting task names it. */
  path: string;
}

/** A task's place among the claimants, so the later of two claims is the larger. */
type Claim = number;
const NONE: Claim = -1;

/** A path costs the square of its depth, so a deeper one stands for its directory at this depth. */
const DEEPEST = 32;

/** A bare name such as `auth.ts` could be in any directory, so it is kept by name alone. */
interface FolderClaims {
  /** The latest claim on each path, and on anything below each directory. */
  on: Map<string, Claim>;
  below: Map<string, Claim>;
  byName: Map<string, Claim>;
  byBareName: Map<string, Claim>;
  anyBareName: Claim;
  anyDirectory: Claim;
}

interface Path {
  written: string;
  /** From the working folder, which is ''. */
  whole: string;
  directoriesAbove: string[];
  name: string;
  kind: 'directory' | 'bare' | 'file';
}

/** Who changes what. Each look-up costs the depth of a path, however many tasks there are. */
export class FileClaims {
  private readonly folders = new Map<string, FolderClaims>();
  private readonly claimants: ScheduledTask[] = [];

  claim(task: ScheduledTask): void {
    const folder = this.folderOf(task);
    const claim = this.claimants.push(task) - 1;
    if (folder) for (const path of pathsOf(task)) record(folder, path, claim);
  }

  /** The latest claimant that changes what this task changes: the one it must wait for longest. */
  conflictOf(task: ScheduledTask): Conflict | null {
    const folder = this.folderOf(task);
    if (!folder) return null;
    let latest = NONE;
    let conflict: Conflict | null = null;
    for (const path of pathsOf(task)) {
      const claim = latestMeeting(folder, path);
      const claimant = claim > latest && this.claimants[claim];
      if (!claimant) continue;
      latest = claim;
      conflict = { with: claimant, path: path.written };
    }
    return conflict;
  }

  private folderOf({ folder, estimate }: ScheduledTask): FolderClaims | null {
    if (folder === null || estimate.touches.length === 0) return null;
    const claims = this.folders.get(folder) ?? {
      on: new Map(),
      below: new Map(),
      byName: new Map(),
      byBareName: new Map(),
      anyBareName: NONE,
      anyDirectory: NONE,
    };
    this.folders.set(folder, claims);
    return claims;
  }
}

/** A task waits through many passes, and parsing its paths would be much of the cost of each. */
const parsedTouches = new WeakMap<readonly string[], { folder: string | null; paths: Path[] }>();

function pathsOf({ folder, estimate: { touches } }: ScheduledTask): Path[] {
  const known = parsedTouches.get(touches);
  if (known?.folder === folder) return known.paths;
  const paths = touches.map((written) => parse(written, folder ?? ''));
  parsedTouches.set(touches, { folder, paths });
  return paths;
}

function record(folder: FolderClaims, { whole, directoriesAbove, name, kind }: Path, claim: Claim): void {
  if (kind === 'bare') {
    folder.byBareName.set(name, claim);
    folder.anyBareName = claim;
    return;
  }
  folder.on.set(whole, claim);
  for (const directory of directoriesAbove) folder.below.set(directory, claim);
  if (kind === 'directory') folder.anyDirectory = claim;
  else folder.byName.set(name, claim);
}

function latestMeeting(folder: FolderClaims, { whole, directoriesAbove, name, kind }: Path): Claim {
  const bare = folder.byBareName.get(name) ?? NONE;
  const below = folder.below.get(whole) ?? NONE;
  if (kind === 'bare') return Math.max(below, bare, folder.byName.get(name) ?? NONE, folder.anyDirectory);

  // A bare `src` may be a directory at the top.
  const bareAbove = folder.byBareName.get(directoriesAbove[1] ?? '') ?? NONE;
  let latest = kind === 'directory' ? folder.anyBareName : Math.max(bare, bareAbove);
  for (const directory of directoriesAbove) latest = Math.max(latest, folder.on.get(directory) ?? NONE);
  return Math.max(latest, below, folder.on.get(whole) ?? NONE);
}

/** Case is ignored, as macOS ignores it. A glob stands for the directory it starts in. */
function parse(written: string, folder: string): Path {
  const inFolder = written.startsWith(folder) && (written[folder.length] ?? '/') === '/';
  const parts = (inFolder ? written.slice(folder.length) : written).toLowerCase().split('/');
  const segments: string[] = [];
  const path = (kind: Path['kind']): Path => {
    const directoriesAbove = segments.map((_, depth) => segments.slice(0, depth).join('/'));
    return { written, whole: segments.join('/'), directoriesAbove, name: segments.at(-1) ?? '', kind };
  };
  for (const part of parts) {
    if (part.includes('*') || segments.length === DEEPEST) return path('directory');
    if (part === '..' && segments.length > 0 && segments.at(-1) !== '..') segments.pop();
    else if (part !== '' && part !== '.') segments.push(part);
  }
  if (segments.length === 0 || written.endsWith('/')) return path('directory');
  return path(parts.length === 1 ? 'bare' : 'file');
}
