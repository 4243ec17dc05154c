import { type Settings, type SettingsPatch, settingsPatchSchema, settingsSchema } from '@leeway/protocol';
import { Body, Controller, Get, Patch } from '@nestjs/common';
import { Endpoint, FLEET_READERS, OWNER } from '../access/endpoint.js';
import { SettingsService } from './settings.service.js';

@Controller('v1/settings')
export class SettingsController {
  constructor(private readonly settings: SettingsService) {}

  @Get()
  @Endpoint({ summary: "The fleet's settings", allow: FLEET_READERS, answer: settingsSchema })
  read(): Settings {
    return this.settings.current;
  }

  @Patch()
  @Endpoint({
    summary: 'Change settings by a JSON merge patch; null restores a default',
    allow: OWNER,
    answer: settingsSchema,
  })
  change(@Body({ schema: settingsPatchSchema }) patch: SettingsPatch): Promise<Settings> {
    return this.settings.change(patch);
  }
}
