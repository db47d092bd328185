import { EVENT_ID, getScalarValue, parseEvents, SCALAR_STYLE, YAMLException, type Event } from 'js-yaml';
import type { Problem } from '../../text/problem';
import { plainValue, YamlBuilder } from './builder';

const PADDING = ' '.repeat(64);
const MAX_ATTEMPTS = 200;

/** Reads as much as dbt would. Of a broken file, it reads what comes before the fault. */
export function readWithLibrary(original: string): { builder: YamlBuilder; problem: Problem | undefined } {
  let text = original;
  let problem: Problem | undefined;
  const padded: number[] = [];
  const toOriginal = (offset: number): number =>
    offset - PADDING.length * padded.filter((position) => position < offset).length;

  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    try {
      return { builder: build(text, parseEvents(text, {}), toOriginal), problem };
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const position = Math.min(error.mark?.position ?? 0, text.trimEnd().length);
      const start = lineStart(text, position);
      // dbt's reader lets a quoted or bracketed value go on at any indentation, which the standard forbids.
      const outdented = error.reason.includes('deficient indentation') && !padded.includes(start);
      if (outdented && !problem && !startsEntry(text, start) && text.slice(start).trim() !== '') {
        text = text.slice(0, start) + PADDING + text.slice(start);
        padded.push(start);
      } else {
        const reason = outdented
          ? 'a quote or bracket before this line is not closed'
          : explain(error.reason, text, start);
        problem ??= yamlProblem(reason, original, toOriginal(position));
        text = text.slice(0, start);
      }
    }
  }
  return {
    builder: new YamlBuilder(),
    problem: problem ?? yamlProblem('too many lines lack indentation', original, 0),
  };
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

function build(text: string, events: readonly Event[], toOriginal: (offset: number) => number): YamlBuilder {
  const builder = new YamlBuilder();
  for (const event of events.slice(1)) {
    if (event.type === EVENT_ID.DOCUMENT) break;
    if (event.type === EVENT_ID.POP) {
      builder.close();
      continue;
    }
    const anchor = event.anchorStart < 0 ? undefined : text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) builder.alias(anchor ?? '');
    else if (event.type !== EVENT_ID.SCALAR) builder.open(event.type === EVENT_ID.MAPPING, anchor);
    else {
      const written = getScalarValue(text, event);
      const value = event.style === SCALAR_STYLE.PLAIN && event.tagStart < 0 ? plainValue(written) : written;
      builder.scalar(value, toOriginal(event.valueStart), toOriginal(event.valueEnd), anchor);
    }
  }
  return builder;
}

function explain(reason: string, text: string, start: number): string {
  const nearby = text.slice(lineStart(text, Math.max(0, start - 2)), start + 200);
  return /(^|[:-]) *\u00A0/m.test(nearby) ? 'a no-break space stands where a plain space is needed' : reason;
}

/** Tells a value that goes on at the margin from one that was never closed, which would swallow the keys after it. */
function startsEntry(text: string, start: number): boolean {
  return /^[ \t]*(- +)?[a-z_+]+:(\s|$)/.test(text.slice(start, start + 200));
}

function lineStart(text: string, position: number): number {
  if (position === 0) return 0;
  return Math.max(text.lastIndexOf('\n', position - 1), text.lastIndexOf('\r', position - 1)) + 1;
}
