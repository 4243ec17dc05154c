import { Global, Module } from '@nestjs/common';
import { Reporter } from './reporter.js';
import { Uplink } from './uplink.js';

@Global()
@Module({ providers: [Uplink, Reporter], exports: [Uplink, Reporter] })
export class UplinkModule {}
