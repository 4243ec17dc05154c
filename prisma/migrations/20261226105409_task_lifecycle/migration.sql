-- CreateEnum
CREATE TYPE "TaskStatus" AS ENUM ('queued', 'running', 'done', 'failed', 'stopped', 'skipped', 'lost');

-- CreateEnum
CREATE TYPE "Priority" AS ENUM ('high', 'normal', 'spare');

-- CreateEnum
CREATE TYPE "ContinuationKind" AS ENUM ('retry', 'reply');

-- CreateEnum
CREATE TYPE "AttemptState" AS ENUM ('offered', 'queued', 'running', 'ended');

-- CreateEnum
CREATE TYPE "Wanted" AS ENUM ('run', 'withdraw', 'stop');

-- AlterTable
ALTER TABLE "Task" ADD COLUMN     "backlog" TEXT,
ADD COLUMN     "backlogKey" TEXT,
ADD COLUMN     "chainMachineId" TEXT,
ADD COLUMN     "changedAt" TIMESTAMPTZ(3),
ADD COLUMN     "continuesId" TEXT,
ADD COLUMN     "continuesKind" "ContinuationKind",
ADD COLUMN     "notBefore" TIMESTAMPTZ(3),
ADD COLUMN     "priority" "Priority" NOT NULL DEFAULT 'normal',
ADD COLUMN     "request" JSONB NOT NULL DEFAULT '{}',
ALTER COLUMN "status" TYPE "TaskStatus" USING "status"::"TaskStatus";

-- AlterTable
ALTER TABLE "Attempt" ADD COLUMN     "decidedBy" TEXT,
ADD COLUMN     "excused" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "placement" JSONB,
ADD COLUMN     "silentSince" TIMESTAMPTZ(3),
ADD COLUMN     "stopReason" TEXT,
ADD COLUMN     "tokens" JSONB,
ADD COLUMN     "unheardSince" TIMESTAMPTZ(3),
ALTER COLUMN "state" TYPE "AttemptState" USING "state"::"AttemptState",
ALTER COLUMN "wanted" DROP DEFAULT,
ALTER COLUMN "wanted" TYPE "Wanted" USING "wanted"::"Wanted",
ALTER COLUMN "wanted" SET DEFAULT 'run';

-- CreateIndex
CREATE INDEX "Task_continuesId_idx" ON "Task"("continuesId");

-- CreateIndex
CREATE INDEX "Task_changedAt_idx" ON "Task"("changedAt");

-- CreateIndex
CREATE UNIQUE INDEX "Task_backlog_backlogKey_key" ON "Task"("backlog", "backlogKey");

-- The request was not kept whole, so it is put together from what the hub made of it.
UPDATE "Task" task SET request = (spec - 'kind' - 'machineId' - 'private' - 'home') || jsonb_strip_nulls(jsonb_build_object(
  'title', nullif(title, ''),
  'machine', (SELECT name FROM "Machine" WHERE id = task.spec->>'machineId'),
  'permission', CASE WHEN prompt IS NOT NULL THEN permission END,
  'touches', nullif(estimate->'touches', '[]'),
  'estimate', CASE WHEN estimate->>'by' = 'caller' THEN estimate - 'touches' - 'by' END));

-- A task's one decision was its last attempt's.
UPDATE "Attempt" attempt SET placement = task.placement FROM "Task" task
WHERE task.id = attempt."taskId" AND task.placement->>'machine' IS NOT NULL
  AND attempt.sequence = (SELECT max(sequence) FROM "Attempt" WHERE "taskId" = task.id);

-- An attempt held its machine's reason only while the machine was unheard.
UPDATE "Attempt" attempt SET waiting = task.waiting FROM "Task" task
WHERE task."attemptId" = attempt.id AND task.waiting->>'reason' <> 'machine';

UPDATE "Task" task SET "chainMachineId" = ran."machineId" FROM (
  SELECT DISTINCT ON (member."chainId") member."chainId", attempt."machineId"
  FROM "Task" member JOIN "Attempt" attempt ON attempt."taskId" = member.id
  WHERE member."chainId" IS NOT NULL AND member."endedAt" IS NOT NULL
    AND attempt."startedAt" IS NOT NULL AND attempt.outcome <> 'lost'
  ORDER BY member."chainId", attempt.sequence DESC
) ran WHERE ran."chainId" = task."chainId";

