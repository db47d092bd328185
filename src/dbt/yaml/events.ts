import { parseEvents, YAMLException, type Event } from 'js-yaml';
import type { Problem } from '../../text/problem';

export interface YamlEvents {
  /** The text that the events index, which may have been mended. */
  readonly text: string;
  readonly events: readonly Event[];
  readonly toOriginal: (offset: number) => number;
  readonly problem: Problem | undefined;
}

const PADDING = ' '.repeat(64);
const MAX_ATTEMPTS = 200;

/** Reads as much as dbt would. Of a broken file, it reads what comes before the fault. */
export function readEvents(original: string): YamlEvents {
  let text = original;
  let problem: Problem | undefined;
  const padded: number[] = [];
  const toOriginal = (offset: number): number =>
    offset - PADDING.length * padded.filter((position) => position < offset).length;

  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    try {
      return { text, events: parseEvents(text, {}), toOriginal, problem };
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const position = Math.min(error.mark?.position ?? 0, text.trimEnd().length);
      const start = lineStart(text, position);
      // dbt's reader lets a quoted or bracketed value go on at any indentation, which the standard forbids.
      if (!problem && error.reason.includes('deficient indentation') && !padded.includes(start)) {
        if (closesSoon(text, start)) {
          text = text.slice(0, start) + PADDING + text.slice(start);
          padded.push(start);
          continue;
        }
      }
      problem ??= yamlProblem(error.reason, original, toOriginal(position));
      text = text.slice(0, start);
    }
  }
  return {
    text,
    events: [],
    toOriginal,
    problem: problem ?? yamlProblem('too many lines lack indentation', original, 0),
  };
}

/** Tells a value that goes on at the margin from one that was never closed, which would swallow the keys after it. */
function closesSoon(text: string, start: number): boolean {
  return !/^[ \t]*(- +)?[a-z_+]+:(\s|$)/.test(text.slice(start, start + 200));
}

function lineStart(text: string, position: number): number {
  if (position === 0) return 0;
  return Math.max(text.lastIndexOf('\n', position - 1), text.lastIndexOf('\r', position - 1)) + 1;
}

export function yamlProblem(reason: string, text: string, start: number): Problem {
  const rest = text.slice(start, start + 200).search(/[\r\n]|$/);
  return {
    code: 'yaml',
    severity: 'error',
    message: `This YAML cannot be read: ${reason}. What follows is left out until it is mended.`,
    span: { start, end: start + rest },
  };
}
