import { barrierQuery, dataQuery, type DbtHost, type NodeAddress } from '../host';
import { asFlag, asObject } from '../json';
import { filesWithRole } from '../project/files';
import { missingPackages, packageNamed, projectFile, projectName, upstreamProjects } from '../project/packages';
import type { NodeEntry, NodeReference } from '../types';
import { yamlFile } from '../yaml/read';
import { nodeIdentity } from './identity';
import { nodesNamed } from './table';

export interface Request {
  readonly kind: 'ref' | 'source' | 'metric';
  readonly name: string;
  /** The package or project of a ref; the source of a table. */
  readonly qualifier?: string;
  readonly version?: string;
}

export interface Failure {
  readonly node?: undefined;
  readonly failure: NonNullable<NodeReference['failure']>;
  readonly message: string;
  readonly disabledNode?: NodeAddress;
}

export type Resolution = Failure | { readonly node: NodeAddress; readonly failure?: undefined };

/** Packages that hold no models or sources, so that their absence explains no missing node. */
const MACROS_ONLY =
  /^(dbt_)?(utils|expectations|date|codegen|audit_helper|spark_utils|fivetran_utils|external_tables|snowflake_query_tags)$/;

export function resolveNode(host: DbtHost, root: string, fromPackage: string, request: Request): Resolution {
  const { kind, name, qualifier } = request;
  if (kind === 'ref' && qualifier !== undefined && !packageNamed(host, root, qualifier)) {
    const other = host.projectRoots().find((candidate) => projectName(host, candidate) === qualifier);
    return other === undefined ? absentProject(host, root, qualifier) : resolveNode(host, other, qualifier, request);
  }
  const candidates = nodesNamed(host, root, name).filter((entry) => matches(entry, request));
  if (candidates.length > 1) {
    const order = [projectName(host, root), fromPackage];
    if (kind === 'ref' && ownPackageFirst(host, root)) order.reverse();
    const rank = (entry: NodeEntry): number =>
      order.includes(entry.package) ? order.indexOf(entry.package) : order.length;
    candidates.sort((left, right) => rank(left) - rank(right));
  }
  const found = candidates.find(({ id }) => nodeIdentity(host, root, id).enabled);
  if (found) return { node: { root, id: found.id } };
  if (!candidates[0]) return absentNode(host, root, request);
  const message = `The ${describe(request)} is disabled. Enable it, or stop using it here.`;
  return { failure: 'disabled', message, disabledNode: { root, id: candidates[0].id } };
}

function matches(entry: NodeEntry, { kind, qualifier, version }: Request): boolean {
  if (kind !== 'ref') return entry.kind === kind && entry.sourceName === qualifier;
  if (entry.kind !== 'model' && entry.kind !== 'seed' && entry.kind !== 'snapshot') return false;
  if (qualifier !== undefined && entry.package !== qualifier) return false;
  return version === undefined ? entry.latest !== false : entry.version === version;
}

function describe({ kind, name, qualifier, version }: Request): string {
  const dotted = qualifier === undefined ? name : `${qualifier}.${name}`;
  return `${kind === 'ref' ? 'model' : kind} "${dotted}"${version === undefined ? '' : ` (version ${version})`}`;
}

function absentProject(host: DbtHost, root: string, name: string): Resolution {
  if (upstreamProjects(host, root).includes(name)) {
    return {
      failure: 'unavailable',
      message: `The project "${name}" is not in this workspace. Open a folder that holds both projects.`,
    };
  }
  if (missingPackages(host, root).some((missing) => missing.name === name || !missing.nameIsCertain)) {
    return { failure: 'unavailable', message: `The package "${name}" is not installed. Run "dbt deps".` };
  }
  return {
    failure: 'missing',
    message: `No package or project is named "${name}". List it in packages.yml or dependencies.yml.`,
  };
}

function absentNode(host: DbtHost, root: string, request: Request): Resolution {
  const absent = `The ${describe(request)} was not found`;
  const needsYaml = request.kind !== 'ref' || request.version !== undefined;
  const broken = brokenYaml(host, root).find((path) => needsYaml && host.readText(path)?.includes(request.name));
  if (broken)
    return { failure: 'unavailable', message: `${absent}, because ${broken} cannot be read. Mend that file.` };
  const missing = missingPackages(host, root).filter(({ name }) => !MACROS_ONLY.test(name));
  if (missing.length > 0 && (request.kind !== 'ref' || request.qualifier === undefined)) {
    const names = missing.map(({ name }) => name).join(', ');
    return {
      failure: 'unavailable',
      message: `${absent}. If it belongs to a package that is not installed (${names}), run "dbt deps".`,
    };
  }
  const remedy =
    request.kind === 'ref'
      ? 'Check the name against the models, seeds and snapshots.'
      : 'Declare it in a YAML file, or check the name.';
  return { failure: 'missing', message: `${absent}. ${remedy}` };
}

const ownPackageFirst = dataQuery(
  'ownPackageFirst',
  (host, root) =>
    asFlag(asObject(projectFile(host, root).flags).require_ref_searches_node_package_before_root) === true,
);

const brokenYaml = barrierQuery('brokenYaml', (host, root) =>
  filesWithRole(host, root, 'properties').flatMap(({ path }) => (yamlFile(host, root, path).problem ? path : [])),
);
