import { withCommas } from '../support/words';
import { extensionOf } from './paths';

const MEGABYTE = 1024 * 1024;

/** SQL, templates, YAML and application code. Real models reach 1.5 MB. */
const MAX_SOURCE_BYTES = 8 * MEGABYTE;
/** Manifests, catalogs, snapshots and notebooks. Real manifests reach 100 MB. */
const MAX_DATA_BYTES = 400 * MEGABYTE;

/** Why a file of this size is not read, if it is not. */
export function sizeRefusal(path: string, size: number): string | undefined {
  if (size <= MAX_SOURCE_BYTES) return undefined;
  const limit = ['json', 'jsonl', 'ndjson', 'ipynb'].includes(extensionOf(path)) ? MAX_DATA_BYTES : MAX_SOURCE_BYTES;
  if (size <= limit) return undefined;
  return (
    `This file was not read: it is ${Math.ceil(size / MEGABYTE)} MB, and the limit is ${limit / MEGABYTE} MB. ` +
    'If it is a dump, keep its DDL in a file of its own, and add this one to `exclude` in headwater.yml.'
  );
}

/** The links between columns that one script adds to the graph. A wide real model has some tens of thousands. */
export const MAX_LINKS = 1_000_000;

export const TOO_MANY_LINKS =
  `This file links more than ${withCommas(MAX_LINKS)} pairs of columns, so the rest of its columns are not ` +
  'traced. Split it into several files.';
