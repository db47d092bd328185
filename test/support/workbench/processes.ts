import { execFileSync } from 'node:child_process';
import type { Session } from './session';

/** The ids of this session's language servers, known by the session's own folder in their command line. */
export function languageServerIds({ home }: Session): number[] {
  return execFileSync('ps', ['-A', '-ww', '-o', 'pid=,args='], { encoding: 'utf8' })
    .split('\n')
    .filter((line) => line.includes(`${home}/extensions/headwater.`) && line.includes('/dist/server.js'))
    .map((line) => Number.parseInt(line, 10));
}
