export * from './commands';
export type * from './location';
export type * from './messages';
export type * from './reports';
export * from './settings';
export type * from './status';
export type * from './views';
export type * from './views-messages';
export * from './impact';
