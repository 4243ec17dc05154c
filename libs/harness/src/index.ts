export * from './conversations/conversations.js';
export { conversationNoted } from './conversations/note.js';
export { diagnose, type ProfileRefusal, stillRefused } from './diagnosis.js';
export { askEndpoint, type ChatEndpoint, runEndpoint } from './endpoint/endpoint.js';
export { allowedEnvironment } from './environment.js';
export type * from './harness.js';
export { createHarnesses, discoverProfiles, readAllProfiles } from './harnesses.js';
export type { FileChange, Registration } from './setup/registration.js';
