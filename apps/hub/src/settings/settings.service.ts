import { Database, type Prisma, takeLock, type Transaction } from '@leeway/database';
import { DEFAULT_SETTINGS, LIMITS, type Settings, type SettingsPatch, settingsSchema } from '@leeway/protocol';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { invalidRequest, Refusal } from '../platform/refusal.js';
import { Signal, Signals, SIGNALS_MISSED } from '../platform/signals.js';
import { mergePatch } from './merge-patch.js';

/** Carries the new settings, and `current` has them before any other listener hears. */
export const SETTINGS_CHANGED = new Signal<Settings>('settings.changed');

const ONLY_ROW = { id: 1 };

@Injectable()
export class SettingsService implements OnModuleInit {
  private settings = DEFAULT_SETTINGS;

  constructor(
    private readonly database: Database,
    private readonly signals: Signals,
  ) {
    signals.onAnyHub(SETTINGS_CHANGED, (settings) => (this.settings = settings));
    signals.on(SIGNALS_MISSED, () => this.onModuleInit());
  }

  get current(): Settings {
    return this.settings;
  }

  async onModuleInit(): Promise<void> {
    this.settings = settingsWith(await storedOverrides(this.database));
  }

  async change(patch: SettingsPatch): Promise<Settings> {
    const settings = await this.database.$transaction(async (tx) => {
      await takeLock(tx, 'settings');
      const value = mergePatch(await storedOverrides(tx), patch) as Prisma.InputJsonObject;
      const changed = settingsWith(value);
      if (JSON.stringify(value).length > LIMITS.settingsBytes) {
        throw new Refusal(
          'too_large',
          `Settings may take at most ${LIMITS.settingsBytes} bytes. Remove some roles or weights.`,
        );
      }
      await tx.settingOverrides.upsert({ where: ONLY_ROW, create: { ...ONLY_ROW, value }, update: { value } });
      return changed;
    });
    this.signals.emit(SETTINGS_CHANGED, settings);
    return settings;
  }
}

async function storedOverrides(tx: Transaction): Promise<unknown> {
  return (await tx.settingOverrides.findUnique({ where: ONLY_ROW }))?.value ?? {};
}

function settingsWith(overrides: unknown): Settings {
  const parsed = settingsSchema.safeParse(mergePatch(DEFAULT_SETTINGS, overrides));
  if (!parsed.success) throw invalidRequest(parsed.error.issues);
  return parsed.data;
}
