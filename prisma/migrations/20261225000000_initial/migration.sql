-- CreateSchema
CREATE SCHEMA IF NOT EXISTS "public";

-- CreateTable
CREATE TABLE "Token" (
    "id" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "leadId" TEXT,
    "machineId" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "expiresAt" TIMESTAMPTZ(3),

    CONSTRAINT "Token_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SingleUseKey" (
    "hash" TEXT NOT NULL,
    "purpose" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SingleUseKey_pkey" PRIMARY KEY ("hash")
);

-- CreateTable
CREATE TABLE "RememberedAnswer" (
    "id" TEXT NOT NULL,
    "requestHash" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "RememberedAnswer_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SettingOverrides" (
    "id" INTEGER NOT NULL,
    "value" JSONB NOT NULL,
    "revision" INTEGER NOT NULL,

    CONSTRAINT "SettingOverrides_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Account" (
    "id" TEXT NOT NULL,
    "harness" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "email" TEXT,
    "plan" TEXT,
    "reading" JSONB,
    "hold" JSONB,
    "policy" JSONB NOT NULL,
    "benches" JSONB NOT NULL,
    "cost" JSONB NOT NULL,
    "poll" JSONB,
    "revision" BIGINT NOT NULL,

    CONSTRAINT "Account_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Profile" (
    "machineId" TEXT NOT NULL,
    "harness" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "folder" TEXT,
    "email" TEXT,
    "plan" TEXT,
    "usable" BOOLEAN NOT NULL,
    "signedOut" BOOLEAN NOT NULL,
    "reason" TEXT,

    CONSTRAINT "Profile_pkey" PRIMARY KEY ("machineId","harness","label")
);

-- CreateTable
CREATE TABLE "Seat" (
    "id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "machineId" TEXT NOT NULL,
    "leadId" TEXT,
    "choice" JSONB NOT NULL,
    "minutes" DOUBLE PRECISION,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "startedAt" TIMESTAMPTZ(3),
    "expiresAt" TIMESTAMPTZ(3),

    CONSTRAINT "Seat_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Lead" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "private" BOOLEAN NOT NULL DEFAULT false,
    "permission" TEXT NOT NULL DEFAULT 'full',
    "taskId" TEXT,
    "machineId" TEXT,
    "sessionId" TEXT,
    "harness" TEXT,
    "profileLabel" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "lastSeenAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Lead_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "WindowCycle" (
    "accountId" TEXT NOT NULL,
    "windowId" TEXT NOT NULL,
    "firstSeenAt" TIMESTAMPTZ(3) NOT NULL,
    "model" TEXT,
    "windowMinutes" DOUBLE PRECISION NOT NULL,
    "resetsAt" TIMESTAMPTZ(3),
    "points" JSONB NOT NULL,
    "replacedAt" TIMESTAMPTZ(3),
    "stray" BOOLEAN NOT NULL,

    CONSTRAINT "WindowCycle_pkey" PRIMARY KEY ("accountId","windowId","firstSeenAt")
);

-- CreateTable
CREATE TABLE "Notice" (
    "id" TEXT NOT NULL,
    "sequence" SERIAL NOT NULL,
    "key" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "standsFor" TEXT,
    "accountId" TEXT,
    "windowId" TEXT,
    "taskId" TEXT,
    "text" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Notice_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Wake" (
    "id" TEXT NOT NULL,
    "sequence" SERIAL NOT NULL,
    "noticeId" TEXT NOT NULL,
    "leadId" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "awaits" TEXT DEFAULT 'announce',
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "readAt" TIMESTAMPTZ(3),

    CONSTRAINT "Wake_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Round" (
    "id" INTEGER NOT NULL,
    "ranAt" TIMESTAMPTZ(3) NOT NULL,
    "glance" JSONB NOT NULL,

    CONSTRAINT "Round_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Webhook" (
    "id" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "format" TEXT NOT NULL,
    "kinds" TEXT[],
    "secret" TEXT NOT NULL,
    "afterSequence" INTEGER NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "lastDeliveredAt" TIMESTAMPTZ(3),
    "lastError" TEXT,

    CONSTRAINT "Webhook_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "WebhookDelivery" (
    "webhookId" TEXT NOT NULL,
    "noticeId" TEXT NOT NULL,

    CONSTRAINT "WebhookDelivery_pkey" PRIMARY KEY ("noticeId","webhookId")
);

-- CreateTable
CREATE TABLE "Machine" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "activeName" TEXT,
    "draining" BOOLEAN NOT NULL DEFAULT false,
    "info" JSONB,
    "offer" JSONB,
    "lastHeardAt" TIMESTAMPTZ(3),
    "lastPostedAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "revokedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Machine_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Task" (
    "id" TEXT NOT NULL,
    "sequence" SERIAL NOT NULL,
    "batchId" TEXT NOT NULL,
    "parentId" TEXT,
    "chainId" TEXT,
    "leadId" TEXT,
    "leadName" TEXT,
    "title" TEXT NOT NULL,
    "spec" JSONB NOT NULL,
    "prompt" TEXT,
    "command" TEXT[],
    "after" TEXT[],
    "estimate" JSONB NOT NULL,
    "permission" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "reason" TEXT,
    "waiting" JSONB,
    "placement" JSONB,
    "machineId" TEXT,
    "machineName" TEXT,
    "cwd" TEXT,
    "accountChoice" JSONB,
    "attemptId" TEXT,
    "exitCode" INTEGER,
    "result" TEXT,
    "deniedTools" TEXT[],
    "revision" INTEGER NOT NULL DEFAULT 1,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "startedAt" TIMESTAMPTZ(3),
    "endedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Task_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Attempt" (
    "id" TEXT NOT NULL,
    "sequence" SERIAL NOT NULL,
    "taskId" TEXT NOT NULL,
    "machineId" TEXT NOT NULL,
    "machineName" TEXT NOT NULL,
    "cwd" TEXT NOT NULL,
    "accountChoice" JSONB,
    "state" TEXT NOT NULL,
    "wanted" TEXT NOT NULL DEFAULT 'run',
    "doubted" BOOLEAN NOT NULL DEFAULT false,
    "waiting" JSONB,
    "minutes" DOUBLE PRECISION NOT NULL,
    "offeredAt" TIMESTAMPTZ(3) NOT NULL,
    "startedAt" TIMESTAMPTZ(3),
    "endedAt" TIMESTAMPTZ(3),
    "outcome" TEXT,
    "reason" TEXT,
    "exitCode" INTEGER,
    "peak" JSONB,
    "sessionId" TEXT,
    "progress" TEXT,
    "logBytes" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "Attempt_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "LogChunk" (
    "taskId" TEXT NOT NULL,
    "endOffset" INTEGER NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "LogChunk_pkey" PRIMARY KEY ("taskId","endOffset")
);

-- CreateIndex
CREATE UNIQUE INDEX "Token_hash_key" ON "Token"("hash");

-- CreateIndex
CREATE INDEX "Token_leadId_idx" ON "Token"("leadId");

-- CreateIndex
CREATE INDEX "Token_machineId_idx" ON "Token"("machineId");

-- CreateIndex
CREATE INDEX "Account_revision_idx" ON "Account"("revision");

-- CreateIndex
CREATE INDEX "Profile_accountId_idx" ON "Profile"("accountId");

-- CreateIndex
CREATE INDEX "Seat_accountId_idx" ON "Seat"("accountId");

-- CreateIndex
CREATE INDEX "Seat_leadId_idx" ON "Seat"("leadId");

-- CreateIndex
CREATE UNIQUE INDEX "Lead_machineId_sessionId_key" ON "Lead"("machineId", "sessionId");

-- CreateIndex
CREATE INDEX "WindowCycle_accountId_replacedAt_idx" ON "WindowCycle"("accountId", "replacedAt");

-- CreateIndex
CREATE UNIQUE INDEX "Notice_key_key" ON "Notice"("key");

-- CreateIndex
CREATE INDEX "Notice_standsFor_idx" ON "Notice"("standsFor");

-- CreateIndex
CREATE INDEX "Notice_accountId_idx" ON "Notice"("accountId");

-- CreateIndex
CREATE INDEX "Notice_createdAt_idx" ON "Notice"("createdAt");

-- CreateIndex
CREATE INDEX "Wake_leadId_sequence_idx" ON "Wake"("leadId", "sequence");

-- CreateIndex
CREATE INDEX "Wake_awaits_idx" ON "Wake"("awaits");

-- CreateIndex
CREATE UNIQUE INDEX "Wake_noticeId_leadId_key" ON "Wake"("noticeId", "leadId");

-- CreateIndex
CREATE UNIQUE INDEX "Machine_activeName_key" ON "Machine"("activeName");

-- CreateIndex
CREATE UNIQUE INDEX "Task_sequence_key" ON "Task"("sequence");

-- CreateIndex
CREATE INDEX "Task_status_sequence_idx" ON "Task"("status", "sequence");

-- CreateIndex
CREATE INDEX "Task_leadId_sequence_idx" ON "Task"("leadId", "sequence");

-- CreateIndex
CREATE INDEX "Task_machineName_sequence_idx" ON "Task"("machineName", "sequence");

-- CreateIndex
CREATE INDEX "Task_batchId_idx" ON "Task"("batchId");

-- CreateIndex
CREATE INDEX "Task_parentId_idx" ON "Task"("parentId");

-- CreateIndex
CREATE INDEX "Task_chainId_idx" ON "Task"("chainId");

-- CreateIndex
CREATE INDEX "Task_endedAt_idx" ON "Task"("endedAt");

-- CreateIndex
CREATE INDEX "Attempt_taskId_idx" ON "Attempt"("taskId");

-- CreateIndex
CREATE INDEX "Attempt_state_machineId_idx" ON "Attempt"("state", "machineId");

-- CreateIndex
CREATE INDEX "Attempt_endedAt_idx" ON "Attempt"("endedAt");

-- AddForeignKey
ALTER TABLE "Token" ADD CONSTRAINT "Token_leadId_fkey" FOREIGN KEY ("leadId") REFERENCES "Lead"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Token" ADD CONSTRAINT "Token_machineId_fkey" FOREIGN KEY ("machineId") REFERENCES "Machine"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Profile" ADD CONSTRAINT "Profile_machineId_fkey" FOREIGN KEY ("machineId") REFERENCES "Machine"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Profile" ADD CONSTRAINT "Profile_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Seat" ADD CONSTRAINT "Seat_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Seat" ADD CONSTRAINT "Seat_machineId_fkey" FOREIGN KEY ("machineId") REFERENCES "Machine"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Seat" ADD CONSTRAINT "Seat_leadId_fkey" FOREIGN KEY ("leadId") REFERENCES "Lead"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Lead" ADD CONSTRAINT "Lead_machineId_fkey" FOREIGN KEY ("machineId") REFERENCES "Machine"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "WindowCycle" ADD CONSTRAINT "WindowCycle_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Wake" ADD CONSTRAINT "Wake_noticeId_fkey" FOREIGN KEY ("noticeId") REFERENCES "Notice"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Wake" ADD CONSTRAINT "Wake_leadId_fkey" FOREIGN KEY ("leadId") REFERENCES "Lead"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "WebhookDelivery" ADD CONSTRAINT "WebhookDelivery_webhookId_fkey" FOREIGN KEY ("webhookId") REFERENCES "Webhook"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "WebhookDelivery" ADD CONSTRAINT "WebhookDelivery_noticeId_fkey" FOREIGN KEY ("noticeId") REFERENCES "Notice"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Task" ADD CONSTRAINT "Task_leadId_fkey" FOREIGN KEY ("leadId") REFERENCES "Lead"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Attempt" ADD CONSTRAINT "Attempt_taskId_fkey" FOREIGN KEY ("taskId") REFERENCES "Task"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Attempt" ADD CONSTRAINT "Attempt_machineId_fkey" FOREIGN KEY ("machineId") REFERENCES "Machine"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "LogChunk" ADD CONSTRAINT "LogChunk_taskId_fkey" FOREIGN KEY ("taskId") REFERENCES "Task"("id") ON DELETE CASCADE ON UPDATE CASCADE;
