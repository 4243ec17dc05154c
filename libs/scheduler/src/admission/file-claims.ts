import type { ScheduledTask } from '../types.js';

export interface Conflict {
  with: ScheduledTask;
  /** As the waiting task names it. */
  path: string;
}

interface Claim {
  task: ScheduledTask;
  order: number;
}

interface PathNode {
  children?: Map<string, PathNode>;
  /** The latest claims on this very path, and on anything at or below it. */
  here?: Claim;
  within?: Claim;
}

/** A bare name such as `auth.ts` could be in any directory, so it is also kept by name. */
interface FolderClaims {
  root: PathNode;
  byName: Map<string, Claim>;
  byBareName: Map<string, Claim>;
  anyBareName?: Claim;
  anyDirectory?: Claim;
}

interface Path {
  written: string;
  segments: string[];
  name: string;
  kind: 'directory' | 'bare' | 'file';
}

/** Who changes what. Each look-up costs the depth of a path, however many tasks there are. */
export class FileClaims {
  private readonly folders = new Map<string, FolderClaims>();
  private claimCount = 0;

  claim(task: ScheduledTask): void {
    const folder = this.folderOf(task);
    const claim = { task, order: this.claimCount++ };
    if (folder) for (const path of pathsOf(task)) record(folder, path, claim);
  }

  /** The latest claimant that changes what this task changes: the one it must wait for longest. */
  conflictOf(task: ScheduledTask): Conflict | null {
    const folder = this.folderOf(task);
    if (!folder) return null;
    let found: { claim: Claim; path: string } | undefined;
    for (const path of pathsOf(task)) {
      const claim = latestMeeting(folder, path);
      if (claim && (!found || claim.order > found.claim.order)) found = { claim, path: path.written };
    }
    return found ? { with: found.claim.task, path: found.path } : null;
  }

  private folderOf({ folder, estimate }: ScheduledTask): FolderClaims | null {
    if (folder === null || estimate.touches.length === 0) return null;
    const claims = this.folders.get(folder) ?? { root: emptyNode(), byName: new Map(), byBareName: new Map() };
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

function emptyNode(): PathNode {
  return { children: undefined, here: undefined, within: undefined };
}

function record(folder: FolderClaims, { segments, name, kind }: Path, claim: Claim): void {
  let node = folder.root;
  node.within = claim;
  for (const segment of segments) {
    node.children ??= new Map();
    let child = node.children.get(segment);
    if (!child) node.children.set(segment, (child = emptyNode()));
    child.within = claim;
    node = child;
  }
  node.here = claim;

  if (kind === 'directory') folder.anyDirectory = claim;
  else folder.byName.set(name, claim);
  if (kind === 'bare') folder.byBareName.set(name, (folder.anyBareName = claim));
}

function latestMeeting(folder: FolderClaims, { segments, name, kind }: Path): Claim | undefined {
  let latest = kind === 'directory' ? folder.anyBareName : folder.byBareName.get(name);
  if (kind === 'bare') latest = later(folder.byName.get(name), folder.anyDirectory);

  let node: PathNode | undefined = folder.root;
  for (const segment of segments) {
    latest = later(latest, node.here);
    node = node.children?.get(segment);
    if (!node) return latest;
  }
  return later(latest, node.within);
}

function later(one: Claim | undefined, other: Claim | undefined): Claim | undefined {
  return !one || (other && other.order > one.order) ? other : one;
}

/** Case is ignored, as macOS ignores it. A glob stands for the directory it starts in. */
function parse(written: string, folder: string): Path {
  const inFolder = written.startsWith(folder) && (written[folder.length] ?? '/') === '/';
  const parts = (inFolder ? written.slice(folder.length) : written).toLowerCase().split('/');
  const segments: string[] = [];
  for (const part of parts) {
    if (part.includes('*')) return { written, segments, name: '', kind: 'directory' };
    if (part === '..' && segments.length > 0 && segments.at(-1) !== '..') segments.pop();
    else if (part !== '' && part !== '.') segments.push(part);
  }
  const name = segments.at(-1) ?? '';
  if (name === '' || written.endsWith('/')) return { written, segments, name, kind: 'directory' };
  return { written, segments, name, kind: parts.length === 1 ? 'bare' : 'file' };
}
