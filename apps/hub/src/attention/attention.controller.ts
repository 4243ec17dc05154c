import { type Attention, attentionSchema } from '@leeway/protocol';
import { Controller, Get } from '@nestjs/common';
import { Endpoint, FLEET_READERS } from '../access/endpoint.js';
import { AttentionService } from './attention.service.js';

@Controller('v1/attention')
export class AttentionController {
  constructor(private readonly attention: AttentionService) {}

  @Get()
  @Endpoint({
    summary: 'What the owner should act on, most urgent first',
    allow: FLEET_READERS,
    answer: attentionSchema,
  })
  async read(): Promise<Attention> {
    return { attention: await this.attention.concerns() };
  }
}
