import * as Api from '@leeway/protocol';
import { Controller, Delete, Param } from '@nestjs/common';
import { Endpoint, OWNER } from '../access/endpoint.js';
import { MachineRemoval } from './machine-removal.js';

@Controller('v1/machines')
export class RemovalController {
  constructor(private readonly removal: MachineRemoval) {}

  @Delete(':id')
  @Endpoint({ summary: "Stop a machine's tasks and remove it, or take a removed one off the list", allow: OWNER })
  remove(@Param('id', { schema: Api.idSchema }) idOrName: string): Promise<void> {
    return this.removal.remove(idOrName);
  }
}
