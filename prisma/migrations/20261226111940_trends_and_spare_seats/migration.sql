-- AlterTable
ALTER TABLE "Account" ADD COLUMN     "trends" JSONB NOT NULL DEFAULT '{}';

-- AlterTable
ALTER TABLE "Seat" ADD COLUMN     "isSpare" BOOLEAN NOT NULL DEFAULT false;
