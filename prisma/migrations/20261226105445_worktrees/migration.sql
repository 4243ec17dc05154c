-- AlterTable
ALTER TABLE "Task" ADD COLUMN     "worktreeId" TEXT;

-- AlterTable
ALTER TABLE "Attempt" ADD COLUMN     "worktree" JSONB;

-- CreateTable
CREATE TABLE "Artifact" (
    "id" TEXT NOT NULL,
    "bytes" INTEGER NOT NULL,
    "storedBytes" INTEGER NOT NULL DEFAULT 0,
    "sentAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Artifact_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ArtifactChunk" (
    "artifactId" TEXT NOT NULL,
    "endOffset" INTEGER NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "ArtifactChunk_pkey" PRIMARY KEY ("artifactId","endOffset")
);

-- CreateIndex
CREATE INDEX "Task_worktreeId_idx" ON "Task"("worktreeId");

-- AddForeignKey
ALTER TABLE "ArtifactChunk" ADD CONSTRAINT "ArtifactChunk_artifactId_fkey" FOREIGN KEY ("artifactId") REFERENCES "Artifact"("id") ON DELETE CASCADE ON UPDATE CASCADE;
