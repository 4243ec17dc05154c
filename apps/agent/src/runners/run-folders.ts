import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { homePaths } from '@leeway/home/paths';
import { Injectable } from '@nestjs/common';
import { fileNameOf } from '../journal/entry-files.js';
import { AgentOptions } from '../platform/agent-options.js';
import { RunFolder } from './run-folder.js';

@Injectable()
export class RunFolders {
  private readonly root: string;

  constructor(options: AgentOptions) {
    this.root = join(homePaths(options.env).agentFolder, 'runs');
    mkdirSync(this.root, { recursive: true, mode: 0o700 });
  }

  get attemptIds(): string[] {
    const folders = readdirSync(this.root, { withFileTypes: true }).filter((each) => each.isDirectory());
    return folders.map(({ name }) => decodeURIComponent(name));
  }

  of(attemptId: string): RunFolder {
    return new RunFolder(join(this.root, fileNameOf(attemptId)));
  }
}
