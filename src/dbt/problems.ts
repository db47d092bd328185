import type { Problem } from '../text/problem';
import { macroFile, rivalMacro } from './context/macro-index';
import { dataQuery, objectQuery, type DbtHost } from './host';
import { seedHeader } from './nodes/columns';
import { nodeConfig } from './nodes/config';
import { nodeIdentity } from './nodes/identity';
import { nodeSpan } from './nodes/mentions';
import { yamlOutline } from './nodes/outline';
import { nodesNamed, recordsOfFile } from './nodes/table';
import { joinPath } from './paths';
import { catalogFile } from './project/artifacts';
import { projectFileAt, projectFiles } from './project/files';
import { missingPackages, packagesOf, projectFile, projectFilePath, projectName } from './project/packages';
import { profileOf, profilePaths } from './project/target';
import type { FileProblem, NodeEntry } from './types';
import { yamlProblem } from './yaml/library-reader';
import { yamlSpan } from './yaml/places';
import { readYaml, yamlFile } from './yaml/read';

const START = { start: 0, end: 0 };

/** What is wrong with the project's files, apart from what rendering a node finds. */
export const projectProblems = objectQuery('projectProblems', (host, root): readonly FileProblem[] =>
  [...settingFiles(host, root), ...projectFiles(host, root).keys()].flatMap((file) =>
    fileProblems(host, root, file).map((problem) => ({ ...problem, file })),
  ),
);

export const fileProblems = dataQuery('fileProblems', (host, root, path): readonly Problem[] => {
  const file = projectFileAt(host, root, path);
  if (!file) return settingFiles(host, root).includes(path) ? settingProblems(host, root, path) : [];
  if (file.role === 'docs') return [];
  if (file.role === 'macro') {
    const isOwn = file.package === projectName(host, root);
    return [
      ...macroProblems(host, root, path, isOwn),
      ...(isOwn ? repeatedMacros(host, root, path, file.package) : []),
    ];
  }
  const own = recordsOfFile(host, root, path).flatMap(({ entry }) =>
    entry.file === path ? nodeProblems(host, root, entry) : [],
  );
  return file.role === 'properties' ? [...propertyProblems(host, root, path), ...own] : own;
});

const settingFiles = dataQuery('settingFiles', (host, root) => [
  ...packagesOf(host, root).flatMap(({ folder }) => [
    projectFilePath(folder),
    joinPath(folder, 'packages.yml'),
    joinPath(folder, 'dependencies.yml'),
  ]),
  ...profilePaths(root),
  catalogFile(host, root).path,
]);

function warning(message: string, span = START): Problem {
  return { code: 'dbt', severity: 'warning', message, span };
}

function settingProblems(host: DbtHost, root: string, path: string): Problem[] {
  if (path.endsWith('.json')) {
    return catalogFile(host, root).broken
      ? [warning('This is not valid JSON, so it is not used. Run "dbt docs generate" again, or delete it.')]
      : [];
  }
  const text = host.readText(path);
  if (text === undefined) return [];
  const { problem } = readYaml(text);
  // The reason may quote the text, which in a profile may be a password.
  if (problem)
    return [path.endsWith('profiles.yml') ? yamlProblem('this line is not valid', text, problem.span.start) : problem];
  if (path !== projectFilePath(root)) return [];

  const problems: Problem[] = [];
  if (projectFile(host, root).name === undefined)
    problems.push(warning('The project has no name. Add "name: my_project".'));
  const wanted = host.settings(root).target;
  const { target, targets } = profileOf(host, root);
  if (wanted !== undefined && wanted !== target.name) {
    const message = `The profile has no target "${wanted}", so "${target.name}" is used. Choose one of: ${targets.join(', ')}.`;
    problems.push(warning(message, yamlSpan(host, root, path, ['profile'])));
  }
  const missing = missingPackages(host, root).map(({ name }) => name);
  if (missing.length > 0) {
    const message = `Not installed: ${missing.join(', ')}. What their macros write is unknown until you run "dbt deps".`;
    problems.push({ code: 'missing-package', severity: 'info', message, span: START });
  }
  return problems;
}

/** The bodies of packages' macros are parsed only when they are called. */
function macroProblems(host: DbtHost, root: string, path: string, withBodies: boolean): readonly Problem[] {
  const { template } = macroFile(host, root, path);
  return [...template.problems, ...(withBodies ? template.blocks.flatMap((block) => block.template().problems) : [])];
}

function repeatedMacros(host: DbtHost, root: string, file: string, owner: string): Problem[] {
  return [...macroFile(host, root, file).blocks].flatMap(([name, { nameSpan }]): Problem[] => {
    const rival = rivalMacro(host, root, { name, package: owner, file });
    const message = `The macro "${name}" is also defined in ${rival?.file ?? ''}. Rename or remove one of them.`;
    return rival ? [{ code: 'dbt', severity: 'error', message, span: nameSpan }] : [];
  });
}

function propertyProblems(host: DbtHost, root: string, path: string): Problem[] {
  const { problem } = yamlFile(host, root, path);
  const unmatched = yamlOutline(host, root, path).patches.filter(
    ({ kind, name }) => kind !== 'test' && nodesNamed(host, root, name).length === 0,
  );
  return [
    ...(problem ? [problem] : []),
    ...unmatched.map(({ kind, name, at }) => ({
      ...warning(
        `No ${kind} is named "${name}", so dbt ignores this entry and its tests.`,
        yamlSpan(host, root, path, [...at, 'name']),
      ),
      code: 'unmatched-yaml',
    })),
  ];
}

function nodeProblems(host: DbtHost, root: string, entry: NodeEntry): Problem[] {
  const problems = entry.kind === 'seed' ? seedProblems(host, root, entry) : [];
  const original = entry.id.replace(/~\d+$/, '');
  if (original !== entry.id && [original, entry.id].every((id) => nodeIdentity(host, root, id).enabled)) {
    const other = nodesNamed(host, root, entry.name).find(({ id }) => id === original)?.file ?? '';
    const message = `"${entry.name}" is also defined in ${other}. Rename or disable one of them.`;
    problems.push({ code: 'dbt', severity: 'error', message, span: nodeSpan(host, root, entry.id) });
  }
  return problems;
}

function seedProblems(host: DbtHost, root: string, entry: NodeEntry): Problem[] {
  const { names, separator } = seedHeader(host, root, entry.id);
  if (!names)
    return [
      warning(
        'The first line of a seed must name its columns, and this one is empty, a title, or has an unclosed quote.',
      ),
    ];
  if (separator === (nodeConfig(host, root, entry.id).delimiter ?? ',')) return [];
  return [
    warning(
      `The columns are separated by ${JSON.stringify(separator)}, and dbt expects commas. Set the seed's "delimiter" config.`,
    ),
  ];
}
