export type * from './expression';
export type * from './query';
export type * from './relation';
export type * from './statement';
