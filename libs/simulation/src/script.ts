/** How a simulated run behaves. It rides in the prompt, as `[simulate seconds=2 end=fail]`. */
export interface Script {
  /** How long it works. */
  seconds: number;
  /** It then waits until `Vendor.openGate` is called with this name. */
  gate: string | null;
  /** Claude Code alone: it waits for the gate as for a command in the background, having given a first answer. */
  background: boolean;
  /** Percent of a session that it uses. */
  burn: number;
  /** Short rate limits that it meets first, and gets past. */
  retries: number;
  memoryMiB: number;
  /** A file in its folder. Each run begins by adding a line to it, with its account's name. */
  edit: string | null;
  /** Names the vendor's `handiwork` that it does. */
  does: string | null;
  /** `limit` uses up the account's session, on the task's first run only. `linger` succeeds and never exits. */
  end: 'done' | 'fail' | 'slowed' | 'limit' | 'linger';
}

const DIRECTIVE = /\s*\[simulate ([^\]]*)\]/;

export function scripted(prompt: string, script: Partial<Script>): string {
  const settings = Object.entries(script).map(([name, value]) => `${name}=${String(value)}`);
  return `${prompt} [simulate ${settings.join(' ')}]`;
}

export function withoutScript(prompt: string): string {
  return prompt.replace(DIRECTIVE, '');
}

export function readScript(prompt: string, defaultSeconds: number): Script {
  const settings = new URLSearchParams(DIRECTIVE.exec(prompt)?.[1]?.replaceAll(' ', '&'));
  return {
    seconds: Number(settings.get('seconds') ?? defaultSeconds),
    gate: settings.get('gate'),
    background: settings.get('background') === 'true',
    burn: Number(settings.get('burn') ?? 0.5),
    retries: Number(settings.get('retries')),
    memoryMiB: Number(settings.get('memoryMiB')),
    edit: settings.get('edit'),
    does: settings.get('does'),
    end: (settings.get('end') ?? 'done') as Script['end'],
  };
}
