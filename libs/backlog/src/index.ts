export { BacklogError, type BacklogFile, type BacklogEntry } from './entry.js';
export { itemsOf, readBacklog } from './read-backlog.js';
