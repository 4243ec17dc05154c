-- AlterTable
ALTER TABLE "Artifact" ADD COLUMN     "verified" BOOLEAN NOT NULL DEFAULT false;
