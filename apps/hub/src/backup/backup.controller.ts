import { Controller, Get, StreamableFile } from '@nestjs/common';
import { Endpoint, OWNER } from '../access/endpoint.js';
import { Backups } from './backups.service.js';

@Controller('v1/backup')
export class BackupController {
  constructor(private readonly backups: Backups) {}

  @Get()
  @Endpoint({ summary: "The hub's whole state, as a gzipped file for `leeway restore`", allow: OWNER, status: 200 })
  async download(): Promise<StreamableFile> {
    const { bytes, length } = await this.backups.take();
    return new StreamableFile(bytes, { type: 'application/gzip', length });
  }
}
