import type { NodeEntry, NodeKind } from '../types';
import type { YamlPath } from '../yaml/read';

export interface YamlAddress {
  readonly file: string;
  readonly at: YamlPath;
}

export interface NodeRecord {
  readonly entry: NodeEntry;
  /** The YAML entry that defines or describes it. */
  readonly properties?: YamlAddress;
  /** For a generic test, the node and column that it is attached to. */
  readonly subject?: TestSubject;
}

export interface TestSubject {
  readonly node: string;
  readonly column?: { readonly name: string; readonly quoted: boolean; readonly at: YamlPath };
}

/** The key under which dbt_project.yml and property files list each kind. */
export const SECTIONS: Readonly<Record<NodeKind, string>> = {
  model: 'models',
  source: 'sources',
  seed: 'seeds',
  snapshot: 'snapshots',
  analysis: 'analyses',
  test: 'data_tests',
  exposure: 'exposures',
  semantic_model: 'semantic_models',
  metric: 'metrics',
  saved_query: 'saved_queries',
};

export function foldersOf(relativePath: string): string[] {
  return relativePath.split('/').slice(0, -1);
}
