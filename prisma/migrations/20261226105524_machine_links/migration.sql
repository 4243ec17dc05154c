-- AlterTable
ALTER TABLE "Machine" ADD COLUMN     "copyRefusedAt" TIMESTAMPTZ(3),
ADD COLUMN     "hidden" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "journal" JSONB,
ADD COLUMN     "recountSince" TIMESTAMPTZ(3);
