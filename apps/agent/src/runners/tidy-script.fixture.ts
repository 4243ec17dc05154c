/**
 * Prints "ready", and on SIGTERM "tidied". The child is the one that says it is ready: just after a fork it still
 * has its parent's trap, which would swallow the signal and leave it holding the output open.
 */
export function tidyScript(exitCode: number): string {
  return `trap 'echo tidied; exit ${exitCode}' TERM; sh -c 'echo ready; exec sleep 600' & wait`;
}
