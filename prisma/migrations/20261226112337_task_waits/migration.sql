-- AlterTable
ALTER TABLE "Task" ADD COLUMN     "endHeardAt" TIMESTAMPTZ(3),
ADD COLUMN     "waitedMs" JSONB NOT NULL DEFAULT '{}',
ADD COLUMN     "waitingSince" TIMESTAMPTZ(3);

-- CreateIndex
CREATE INDEX "Task_endHeardAt_idx" ON "Task"("endHeardAt");

UPDATE "Task" SET "endHeardAt" = "endedAt";
