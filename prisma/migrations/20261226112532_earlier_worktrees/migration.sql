-- 0.1.0 named a task's worktree after the task.
UPDATE "Task" SET "worktreeId" = "id" WHERE "worktreeId" IS NULL AND "spec" ->> 'worktree' = 'true';
