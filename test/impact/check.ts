import { expect } from 'vitest';
import { checkImpact } from '../../src/impact';
import type { ImpactReport } from '../../src/protocol';
import type { Workspace, WorkspaceSettings } from '../../src/workspace';
import { fixture, parseFixture } from '../support/fixture';

/** A workspace with unsaved edits, and its state before them. In `edit`, an empty file is a deleted one. */
export function edited(files: string, edit: string, settings: WorkspaceSettings = { dialect: 'postgres' }) {
  const { workspace } = fixture(files, settings);
  workspace.graph();
  const baseline = workspace.fork(new Map());
  applyEdit(workspace, edit);
  return { workspace, baseline };
}

export function applyEdit(workspace: Workspace, edit: string) {
  for (const [path, text] of Object.entries(parseFixture(edit).files)) {
    if (text === '') workspace.setFile(path, undefined);
    else workspace.setBuffer(path, text);
  }
}

export function reportOf(files: string, edit: string, settings?: WorkspaceSettings): ImpactReport {
  const { baseline, workspace } = edited(files, edit, settings);
  return checkImpact(baseline, workspace, 'main');
}

export function findingLines({ findings }: ImpactReport): string[] {
  return findings.map(
    ({ verdict, file, line, column }) => `${verdict} ${file}:${line}${column === null ? '' : ` ${column}`}`,
  );
}

/** Each expected finding is its verdict, place and column. */
export function checkFindings(files: string, edit: string, expected: string[], settings?: WorkspaceSettings) {
  expect(findingLines(reportOf(files, edit, settings))).toEqual(expected);
}
