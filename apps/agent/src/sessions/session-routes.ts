import { sessionCallSchema, sessionLookupSchema, sessionRequestSchema } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { LocalServer } from '../local/local-server.js';
import { Sessions } from './sessions.js';
import { WakePusher } from './wake-pusher.js';

@Injectable()
export class SessionRoutes {
  constructor(local: LocalServer, sessions: Sessions, wakes: WakePusher) {
    local.route('POST /sessions', ({ body }) => sessions.open(sessionRequestSchema.parse(body)));
    local.route('POST /session-lookups', ({ body }) => sessions.lookUp(sessionLookupSchema.parse(body)));
    local.lease('POST /session-calls', ({ body, gone }) =>
      wakes.deferDuringCall(sessionCallSchema.parse(body).sessionId, gone),
    );
    local.route('DELETE /sessions/:id', ({ id }) => sessions.end(id));
  }
}
