import { Database, type Rows, takeLock, type Transaction } from '@leeway/database';
import {
  type IssuedLead,
  narrowerPermission,
  type Permission,
  type SessionEnd,
  sessionEndSchema,
  type SessionLeadRequest,
  sessionLeadRequestSchema,
} from '@leeway/protocol';
import { ConnectedSocket, MessageBody } from '@nestjs/websockets';
import { SeatsService } from '../hires/seats.service.js';
import { Lifecycle } from '../lifecycle/lifecycle.js';
import { Clock } from '../platform/clock.js';
import { newId } from '../platform/ids.js';
import { Refusal } from '../platform/refusal.js';
import { AgentGateway, AgentRequest, MachineId } from '../sockets/agent-requests.js';
import type { CallerSocket } from '../sockets/socket-guard.js';
import { sessionToken } from './session-token.js';

const WHAT_A_TASK_PASSES_ON = { id: true, permission: true, lead: { select: { private: true } } } as const;

interface ParentTask {
  id: string;
  permission: string;
  lead: { private: boolean } | null;
}

/** Makes a lead of each session that a machine's agent asks about. */
@AgentGateway()
export class SessionsGateway {
  constructor(
    private readonly database: Database,
    private readonly seats: SeatsService,
    private readonly lifecycle: Lifecycle,
    private readonly clock: Clock,
  ) {}

  @AgentRequest('session.open')
  async open(
    @MachineId() machineId: string,
    @MessageBody({ schema: sessionLeadRequestSchema }) request: SessionLeadRequest,
    @ConnectedSocket() socket: CallerSocket,
  ): Promise<IssuedLead> {
    const { lead, token } = await this.database.$transaction(async (tx) => {
      // A session's hook and its MCP server ask at the same moment.
      await takeLock(tx, `session:${machineId}:${request.sessionId}`);
      const kept = await this.keep(tx, machineId, request);
      return { lead: kept, token: await sessionToken(tx, kept, String(socket.handshake.auth.token)) };
    });
    if (lead.taskId !== null) await this.adoptChildren(lead.id, lead.taskId);
    const { harness, profileLabel, hired } = request;
    // A task or a hire already has its seat.
    if (harness && profileLabel && lead.taskId === null && !hired) {
      await this.seats.openSession({ leadId: lead.id, machineId, harness, profileLabel });
    }
    return { id: lead.id, name: lead.name, token };
  }

  /** The lead stays, so that a resumed session finds its tasks and wakes. */
  @AgentRequest('session.end')
  async end(
    @MachineId() machineId: string,
    @MessageBody({ schema: sessionEndSchema }) { sessionId }: SessionEnd,
  ): Promise<void> {
    const lead = await this.database.lead.findUnique({ where: { machineId_sessionId: { machineId, sessionId } } });
    if (lead) await this.seats.endSession(lead.id);
  }

  /** A task that is handed on is a new session, and its children are still its own. */
  private adoptChildren(leadId: string, parentId: string): Promise<void> {
    return this.lifecycle.change(async (change) => {
      for (const child of await change.load({ parentId, OR: [{ leadId: null }, { leadId: { not: leadId } }] })) {
        change.apply(child, { type: 'amend', facts: { leadId } });
      }
    });
  }

  private async keep(tx: Transaction, machineId: string, request: SessionLeadRequest): Promise<Rows.Lead> {
    const { sessionId, name, harness, profileLabel, permission, attemptId } = request;
    const where = { machineId_sessionId: { machineId, sessionId } };
    const known = await tx.lead.findUnique({ where });
    const task = attemptId ? await taskOfAttempt(tx, machineId, attemptId) : await unfinishedTask(tx, known?.taskId);
    const data = {
      harness,
      profileLabel,
      taskId: task?.id ?? null,
      permission: task ? narrowerPermission(permission, task.permission as Permission) : permission,
      private: [request, known, task?.lead].some((source) => source?.private),
      lastSeenAt: this.clock.now(),
    };
    if (known) return tx.lead.update({ where, data });
    return tx.lead.create({
      data: { ...data, id: newId('lead'), name, machineId, sessionId, createdAt: data.lastSeenAt },
    });
  }
}

async function taskOfAttempt(tx: Transaction, machineId: string, attemptId: string): Promise<ParentTask> {
  const where = { attempts: { some: { id: attemptId, machineId } } };
  const task = await tx.task.findFirst({ where, select: WHAT_A_TASK_PASSES_ON });
  if (task) return task;
  throw new Refusal('not_found', `This machine has no attempt ${attemptId}. Outside a task, unset LEEWAY_ATTEMPT_ID.`);
}

/** A task cannot shed its limits by asking again without its attempt. A person may resume its session later. */
async function unfinishedTask(tx: Transaction, id: string | null | undefined): Promise<ParentTask | null> {
  return id ? tx.task.findFirst({ where: { id, endedAt: null }, select: WHAT_A_TASK_PASSES_ON }) : null;
}
