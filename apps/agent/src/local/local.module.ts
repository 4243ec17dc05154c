import { Global, Module } from '@nestjs/common';
import { LocalServer } from './local-server.js';
import { StatusRoutes } from './status-routes.js';

@Global()
@Module({ providers: [LocalServer, StatusRoutes], exports: [LocalServer] })
export class LocalModule {}
