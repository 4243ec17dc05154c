import { Global, Module } from '@nestjs/common';
import { LinkIdentity } from './link-identity.js';
import { Reporter } from './reporter.js';
import { Uplink } from './uplink.js';

@Global()
@Module({ providers: [LinkIdentity, Uplink, Reporter], exports: [LinkIdentity, Uplink, Reporter] })
export class UplinkModule {}
