export * from './hub-client.js';
export * from './transport.js';
