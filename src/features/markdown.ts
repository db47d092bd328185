import type { Location } from '../protocol';
import { replaceHoles } from '../text/fragment';

// Whatever a user wrote goes through one of these, so that it can never become a link, an image, HTML or an icon.

// Within a word an underscore is no emphasis, and editors that show Markdown as it is would show the backslash.
const EDGE_UNDERSCORES = /((?<=[a-z\d])_+(?=[a-z\d]))|_+/gi;

/** Prose on one line. */
export function plain(text: string): string {
  return flatten(text)
    .replace(/[\\`*[\]<>#|~&!$]|^[-+=]|(?<=^\d+)[.)]/g, '\\$&')
    .replace(EDGE_UNDERSCORES, (run, inWord: string | undefined) => inWord ?? run.replaceAll('_', '\\_'))
    .replace(/:(?=\/\/)|(?<=\bwww)\.|@/gi, '\\$&');
}

export function bold(text: string): string {
  return `**${plain(text) || '…'}**`;
}

export function code(text: string): string {
  const line = flatten(text) || '…';
  const fence = fenceFor(line, 1);
  const padding = fence.length > 1 ? ' ' : '';
  return `${fence}${padding}${line}${padding}${fence}`;
}

export function sqlBlock(sql: string): string {
  const fence = fenceFor(sql, 3);
  return `${fence}sql\n${sql}\n${fence}`;
}

/** `label` is Markdown. Editors open a file link at the line and column in its fragment. */
export function link(label: string, location: Location | undefined): string {
  if (!location) return label;
  const { line, character } = location.range.start;
  return `[${label}](${escapeTarget(location.uri)}#L${line + 1},${character + 1})`;
}

export function commandLink(label: string, command: string, argument: unknown): string {
  return `[${plain(label)}](command:${command}?${escapeTarget(encodeURIComponent(JSON.stringify([argument])))})`;
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

export function paragraphs(parts: readonly (string | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function dotted(parts: readonly (string | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

function flatten(text: string): string {
  return replaceHoles(text).replace(/\s+/g, ' ').trim();
}

function fenceFor(text: string, shortest: number): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  return '`'.repeat(Math.max(shortest, longestRun + 1));
}

function escapeTarget(target: string): string {
  return target.replace(/[()<> \\"`]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
}
