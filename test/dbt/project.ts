import { compiledSql, listNodes, nodeIdentity, renderNode, type DbtHost } from '../../src/dbt';
import { staticHost } from './host';

const DEFAULTS = {
  'dbt_project.yml': 'name: shop\nprofile: shop\n',
  'profiles.yml': 'shop:\n  outputs:\n    dev: {type: snowflake, database: db, schema: dev}\n',
};

/** A project named `shop` at the root, from one string in which `--- path` starts each file. */
export function project(text: string, parts: Partial<DbtHost> = {}) {
  const files = new Map(Object.entries(DEFAULTS));
  for (const [, path = '', content = ''] of text.matchAll(/^--- (.+)\n([^]*?)(?=^--- |$(?![^]))/gm))
    files.set(path, content);
  const host = staticHost({
    readText: (path) => files.get(path),
    listFiles: (folder) => [...files.keys()].filter((path) => path.startsWith(`${folder}/`)).sort(),
    ...parts,
  });
  const idOf = (name: string) => listNodes(host, '').find((node) => node.id === name || node.name === name)?.id ?? name;
  const render = (name: string) => renderNode(host, '', idOf(name));
  return {
    host,
    idOf,
    render,
    sql: (name: string) => squeeze(compiledSql(host, '', idOf(name)) ?? ''),
    variants: (name: string) => render(name).variants.map(({ kind, fragment }) => `${kind}: ${squeeze(fragment.sql)}`),
    upstream: (name: string) => render(name).references.map(({ node, failure }) => node?.id ?? failure),
    problems: (name: string) =>
      render(name).problems.map(({ severity, code, message }) => `${severity} ${code}: ${message}`),
    relation(name: string) {
      const { database, schema, identifier } = nodeIdentity(host, '', idOf(name)).relation ?? {};
      return [database, schema, identifier].flatMap((part) => part?.text ?? []).join('.');
    },
    textAt: (path: string, span: { start: number; end: number } | undefined) =>
      files.get(path)?.slice(span?.start ?? 0, span?.end ?? 0),
  };
}

function squeeze(sql: string): string {
  return sql.replace(/\s+/g, ' ').trim();
}
