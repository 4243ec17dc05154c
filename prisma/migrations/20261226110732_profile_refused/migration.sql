-- AlterTable
ALTER TABLE "Profile" ADD COLUMN     "refused" TEXT;
