import { type Config, parseConfig, readConfigText } from '@leeway/home/config';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { AgentOptions } from './agent-options.js';
import { type Cancel, Clock } from './clock.js';
import { Listeners } from './listeners.js';
import { Problems } from './problems.js';
import { messageOf } from './sentence.js';

const RELOAD_EVERY_MS = 2000;

/** The config file as it was last good, with the command line's `--allow` flags added. */
@Injectable()
export class MachineConfig implements OnModuleDestroy {
  private text: string;
  private config: Config;
  private readonly stopReloading: Cancel;
  private readonly changes = new Listeners();
  readonly onChange = this.changes.add;

  constructor(
    private readonly options: AgentOptions,
    private readonly problems: Problems,
    clock: Clock,
  ) {
    this.text = readConfigText(options.env);
    this.config = this.parse(this.text);
    this.stopReloading = clock.every(RELOAD_EVERY_MS, () => this.reload());
  }

  get current(): Config {
    return this.config;
  }

  reload(): void {
    try {
      const text = readConfigText(this.options.env);
      if (text !== this.text) {
        this.config = this.parse(text);
        this.text = text;
        this.changes.tell();
      }
      this.problems.clear('config');
    } catch (error) {
      this.problems.set('config', `${messageOf(error)} The last good config stays in use.`);
    }
  }

  onModuleDestroy(): void {
    this.stopReloading();
  }

  private parse(text: string): Config {
    const { env, allow = [], allowCommands = false } = this.options;
    const config = parseConfig(text, env);
    return {
      ...config,
      allowedFolders: [...config.allowedFolders, ...allow],
      allowCommands: config.allowCommands || allowCommands,
    };
  }
}
