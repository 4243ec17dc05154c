export * from './account.js';
export * from './handiwork.js';
export * from './json-files.js';
export * from './machine.js';
export * from './script.js';
export * from './vendor.js';
