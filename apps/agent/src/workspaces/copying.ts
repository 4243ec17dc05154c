import { lstatSync } from 'node:fs';
import { cp, mkdir, readdir } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '@leeway/home/user-error';

/** Copies what the checkout lacks of these paths, and nothing over what git put there. Paths start at both tops. */
export async function copyIn(
  source: string,
  top: string,
  paths: readonly string[],
): Promise<{ copied: string[]; notes: string[] }> {
  const result = { copied: [] as string[], notes: [] as string[] };
  const copy = async (path: string): Promise<void> => {
    const [from, to] = [join(source, path), join(top, path)];
    const there = lstatSync(to, { throwIfNoEntry: false });
    if (!there) {
      // A link is followed at the top only, since its target may not be in the worktree.
      const isFolder = lstatSync(from).isDirectory();
      await cp(from, to, { recursive: true, dereference: !isFolder, verbatimSymlinks: isFolder });
      result.copied.push(path);
    } else if (there.isDirectory() && lstatSync(from).isDirectory()) {
      for (const name of await readdir(from)) await copy(join(path, name));
    }
  };
  for (const path of paths) {
    if (existsSync(join(source, path))) {
      await folderWithin(top, dirname(path));
      await copy(path);
    } else {
      result.notes.push(`It lacks ${path}, since there is no ${join(source, path)} to copy.`);
    }
  }
  return result;
}

/** Makes the folder if need be. A commit can hold a link to anywhere, so none is followed. */
export async function folderWithin(top: string, path: string): Promise<string> {
  let folder = top;
  for (const step of path.split('/')) {
    folder = join(folder, step);
    const there = lstatSync(folder, { throwIfNoEntry: false });
    if (!there) await mkdir(folder);
    else if (!there.isDirectory()) throw new UserError(`${folder} is a link or a file in this commit, not a folder.`);
  }
  return folder;
}
