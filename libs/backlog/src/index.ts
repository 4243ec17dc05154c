export { BacklogError, type BacklogFile, type Entry } from './entry.js';
export { itemsOf, readBacklog } from './read-backlog.js';
