import { sessionLookupSchema, sessionRequestSchema } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { LocalServer } from '../local/local-server.js';
import { Sessions } from './sessions.js';

@Injectable()
export class SessionRoutes {
  constructor(local: LocalServer, sessions: Sessions) {
    local.route('POST /sessions', ({ body }) => sessions.open(sessionRequestSchema.parse(body)));
    local.route('POST /session-lookups', ({ body }) => sessions.lookUp(sessionLookupSchema.parse(body)));
    local.route('DELETE /sessions/:id', ({ id }) => sessions.end(id));
  }
}
