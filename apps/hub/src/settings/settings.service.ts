import { Database, type Prisma, takeLock, type Transaction } from '@leeway/database';
import { DEFAULT_SETTINGS, LIMITS, type Settings, type SettingsPatch, settingsSchema } from '@leeway/protocol';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { invalidRequest, Refusal } from '../platform/refusal.js';
import { Signal, Signals, SIGNALS_MISSED } from '../platform/signals.js';
import { mergePatch } from './merge-patch.js';

interface Revised {
  revision: number;
  settings: Settings;
}

/** Hear it with `on`. To cache something made from settings, compare `current`, which each change replaces. */
export const SETTINGS_CHANGED = new Signal<Revised & { before: Settings }>('settings.changed');

const ONLY_ROW = { id: 1 };

@Injectable()
export class SettingsService implements OnModuleInit {
  private newest: Revised = { revision: 0, settings: DEFAULT_SETTINGS };

  constructor(
    private readonly database: Database,
    private readonly signals: Signals,
  ) {
    signals.onOtherHubs(SETTINGS_CHANGED, (revised) => this.adopt(revised));
    signals.on(SIGNALS_MISSED, () => this.onModuleInit());
  }

  get current(): Settings {
    return this.newest.settings;
  }

  async onModuleInit(): Promise<void> {
    const { revision, value } = await storedOverrides(this.database);
    this.adopt({ revision, settings: settingsWith(value) });
  }

  async change(patch: SettingsPatch): Promise<Settings> {
    const revised = await this.database.$transaction(async (tx) => {
      await takeLock(tx, 'settings');
      const before = await storedOverrides(tx);
      const row = { revision: before.revision + 1, value: mergePatch(before.value, patch) as Prisma.InputJsonObject };
      const settings = settingsWith(row.value);
      if (JSON.stringify(row.value).length > LIMITS.settingsBytes) {
        throw new Refusal(
          'too_large',
          `Settings may take at most ${LIMITS.settingsBytes} bytes. Remove some roles or weights.`,
        );
      }
      await tx.settingOverrides.upsert({ where: ONLY_ROW, create: { ...ONLY_ROW, ...row }, update: row });
      return { revision: row.revision, settings };
    });
    const before = this.current;
    this.adopt(revised);
    this.signals.emit(SETTINGS_CHANGED, { ...revised, before });
    return revised.settings;
  }

  private adopt(revised: Revised): void {
    if (revised.revision > this.newest.revision) this.newest = revised;
  }
}

async function storedOverrides(tx: Transaction): Promise<{ revision: number; value: unknown }> {
  return (await tx.settingOverrides.findUnique({ where: ONLY_ROW })) ?? { revision: 0, value: {} };
}

function settingsWith(overrides: unknown): Settings {
  const parsed = settingsSchema.safeParse(mergePatch(DEFAULT_SETTINGS, overrides));
  if (!parsed.success) throw invalidRequest(parsed.error.issues);
  return parsed.data;
}
