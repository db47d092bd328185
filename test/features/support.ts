import { expect } from 'vitest';
import { Service, type ServiceOptions } from '../../src/features';
import type { Location } from '../../src/protocol';
import { LineIndex } from '../../src/text/line-index';
import type { WorkspaceSettings } from '../../src/workspace';
import { fixture } from '../support/fixture';

const ROOT = 'file:///project/';

export const uriOf = (path: string) => (path.startsWith('untitled:') ? path : ROOT + path);
export const pathOf = (uri: string) => uri.replace(ROOT, '');

/** A service over a fixture. The file with the cursor, or else the last one, is open. */
export function open(text: string, settings?: WorkspaceSettings, options?: ServiceOptions) {
  const { workspace, files, cursor } = fixture(text, settings);
  const path = cursor?.path ?? Object.keys(files).findLast((file) => file !== 'dbt_project.yml')!;
  workspace.setBuffer(path, files[path]!);
  const service = new Service(workspace, { uriOf, pathOf }, options);
  const at = { uri: uriOf(path), position: new LineIndex(files[path]!).positionAt(cursor?.offset ?? 0) };
  const textAt = ({ uri, range }: Location) => {
    const content = workspace.text(pathOf(uri))!;
    const lines = new LineIndex(content);
    return content.slice(lines.offsetAt(range.start), lines.offsetAt(range.end));
  };
  /** `a.sql:2 amount` */
  const show = (location: Location) =>
    `${pathOf(location.uri)}:${location.range.start.line + 1} ${textAt(location)}`.trim();
  return { service, workspace, path, at, textAt, show };
}

/** A hover as the user reads it: without link targets, emphasis or escapes. */
export function readable(markdown: string) {
  return markdown
    .replace(/\[((?:\\.|`[^`]*`|[^\]])*)\]\([^)]*\)/g, '$1')
    .replace(/```sql\n([^]*?)\n```|`([^`]*)`|\\(.)|\*/g, (_, block, code, escaped) => block ?? code ?? escaped ?? '')
    .replace(/\n+/g, '\n')
    .trim();
}

export function hoverText(text: string, settings?: WorkspaceSettings) {
  const { service, at } = open(text, settings);
  const hover = service.hover(at);
  return hover && readable(hover.markdown);
}

/** The hover is exactly these lines. */
export function checkHover(text: string, ...lines: string[]) {
  expect(hoverText(text)?.split('\n')).toEqual(lines);
}

export function checkDefinition(text: string, ...places: string[]) {
  const { service, at, show } = open(text);
  expect(service.definition(at).map(show)).toEqual(places);
}

export function checkReferences(text: string, ...places: string[]) {
  const { service, at, show } = open(text);
  expect(service.references(at).map(show)).toEqual(places);
}

/** `expected` is the file with each highlight in «guillemets». */
export function checkHighlights(text: string, expected: string) {
  const { service, workspace, path, at } = open(text);
  let marked = workspace.text(path)!;
  const lines = new LineIndex(marked);
  for (const { range } of service.highlights(at).reverse()) {
    const [start, end] = [lines.offsetAt(range.start), lines.offsetAt(range.end)];
    marked = `${marked.slice(0, start)}«${marked.slice(start, end)}»${marked.slice(end)}`;
  }
  expect(marked).toBe(expected);
}
