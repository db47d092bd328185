import type { CursorParams, Range } from '../../protocol';
import type { Context } from '../context';
import { paragraphs } from '../markdown';
import { storyOfAddress, storyOfColumn } from '../provenance/column-story';
import { subjectAt, type Subject } from '../subject';
import { columnHover } from './column';
import { assetHover, scopeHover, starHover } from './relation';
import { brokenRefHover, macroHover } from './template';

export interface Hover {
  readonly markdown: string;
  readonly range: Range;
}

export function hover(context: Context, params: CursorParams): Hover | null {
  const subject = subjectAt(context, params);
  const parts = subject && describe(context, subject);
  return subject && parts ? { markdown: paragraphs(parts), range: subject.document.locate(subject.span).range } : null;
}

function describe(context: Context, subject: Subject): (string | undefined)[] | undefined {
  const { meaning } = subject;
  switch (meaning.kind) {
    case 'column': {
      const story = storyOfColumn(context, meaning);
      return story && columnHover(context, subject, story);
    }
    case 'asset': {
      const { asset, column } = meaning;
      return column === undefined
        ? assetHover(context, subject, asset)
        : columnHover(context, subject, storyOfAddress(context, { asset, column }));
    }
    case 'star':
      return starHover(context, meaning.unit, meaning.reference);
    case 'relation':
      return scopeHover(context, subject, meaning.unit, meaning.scope);
    case 'alias':
      return scopeHover(context, subject, meaning.unit, meaning.input.scope);
    case 'macro':
      return macroHover(context, subject.document, meaning.call);
    case 'broken-ref':
      return brokenRefHover(meaning.reference);
  }
}
