import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { homePaths } from '@leeway/home/paths';
import { Injectable } from '@nestjs/common';
import { fileNameOf } from '../journal/entry-files.js';
import { AgentOptions } from '../platform/agent-options.js';
import { MachineConfig } from '../platform/machine-config.js';
import { RunFolder, type SupervisorHost } from './run-folder.js';
import { keepAwake, scopePrefix } from './system-support.js';

@Injectable()
export class RunFolders {
  private readonly root: string;
  private readonly host: SupervisorHost;

  constructor({ env }: AgentOptions, config: MachineConfig) {
    this.root = join(homePaths(env).agentFolder, 'runs');
    mkdirSync(this.root, { recursive: true, mode: 0o700 });
    this.host = {
      shell: [...scopePrefix(env), '/bin/sh'],
      onStart: (pid) => {
        if (config.current.keepAwake) keepAwake(pid, env);
      },
    };
  }

  get attemptIds(): string[] {
    const folders = readdirSync(this.root, { withFileTypes: true }).filter((each) => each.isDirectory());
    return folders.map(({ name }) => decodeURIComponent(name));
  }

  of(attemptId: string): RunFolder {
    return new RunFolder(join(this.root, fileNameOf(attemptId)), this.host);
  }
}
