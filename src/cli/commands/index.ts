import type { Command } from '../command';
import { check } from './check';
import { doctor } from './doctor';
import { exportCommand } from './export';
import { lineage } from './lineage';
import { lsp } from './lsp';
import { publish } from './publish';
import { render } from './render';
import { sync } from './sync';
import { tags } from './tags';
import { trace } from './trace';

/** In the order that help lists them. */
export const ALL_COMMANDS: readonly Command[] = [
  lineage,
  trace,
  render,
  check,
  tags,
  doctor,
  sync,
  exportCommand,
  publish,
  lsp,
];
