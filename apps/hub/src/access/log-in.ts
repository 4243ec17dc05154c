export const HOW_TO_LOG_IN =
  "To be the owner in this machine's terminals, run leeway login on the hub's machine, then run what it prints here.";
