import { macroValue, parseTemplate, type Block, type HostObject, type Template } from '../../jinja';
import { append, oncePer } from '../../support/collections';
import { intern } from '../../support/intern';
import { isBuiltinImplementation } from '../builtins/lookup';
import { barrierQuery, dataQuery, objectQuery, splitKey, type DbtHost } from '../host';
import { asList, asObject, asTexts } from '../json';
import { dispatchPrefixes } from '../project/adapters';
import { filesWithRole } from '../project/files';
import { packageNamed, projectFile, projectName } from '../project/packages';
import { profileOf } from '../project/target';

/** Where a macro is defined. dbt's own have the package `dbt` and no file. */
export interface MacroHome {
  readonly name: string;
  readonly package: string;
  readonly file: string;
}

interface MacroFile {
  readonly template: Template;
  readonly blocks: ReadonlyMap<string, Block>;
}

export const CONFIG_CALL = /\bconfig\s*(\(|\.\s*set\b)/g;

export const macroFile = objectQuery('macroFile', (host, _root, path): MacroFile => {
  const template = parseTemplate(host.readText(path) ?? '');
  const macros = template.blocks.filter(({ kind }) => kind === 'macro' || kind === 'test');
  return { template, blocks: new Map(macros.map((block) => [block.macroName, block])) };
});

export function macroAt(host: DbtHost, root: string, home: MacroHome): HostObject | undefined {
  return definedMacro(host, root, keyOf(home).text)?.value;
}

const keyOf = oncePer((home: MacroHome) => ({ text: intern(`${home.package}.${home.name}.${home.file}`) }));

/** Compared by its own text, so that an edit of one macro leaves the users of its neighbours alone. */
const definedMacro = objectQuery(
  'macro',
  (host, root, key) => {
    const [packageName, rest] = splitKey(key);
    const [macroName, file] = splitKey(rest);
    const { template, blocks } = macroFile(host, root, file);
    const block = blocks.get(macroName);
    if (!block) return undefined;
    const name = packageName === projectName(host, root) ? macroName : `${packageName}.${macroName}`;
    // The start of the end tag may trim the body.
    const text = template.text.slice(block.span.start, block.bodySpan.end + '{%-'.length);
    return { name, block, text, value: macroValue(block, { name }) };
  },
  (last, next) =>
    last?.name === next?.name &&
    last?.text === next?.text &&
    last?.block.template().problems[0]?.message === next?.block.template().problems[0]?.message,
);

const macroHomes = barrierQuery(
  'macroHomes',
  (host, root, name): readonly MacroHome[] => macroTable(host, root).get(name) ?? [],
);

/** What a bare name means to the nodes of a package: its own macro, else the root project's. */
export function visibleMacro(host: DbtHost, root: string, packageName: string, name: string): MacroHome | undefined {
  const homes = macroHomes(host, root, name);
  if (homes.length === 0) return undefined;
  const rootName = projectName(host, root);
  return homes.find((home) => home.package === packageName) ?? homes.find((home) => home.package === rootName);
}

export function packageMacro(host: DbtHost, root: string, packageName: string, name: string): MacroHome | undefined {
  return macroHomes(host, root, name).find((home) => home.package === packageName);
}

/** Another file of a package that defines the same macro, which dbt refuses. */
export function rivalMacro(
  host: DbtHost,
  root: string,
  { name, package: owner, file }: MacroHome,
): MacroHome | undefined {
  return macroHomes(host, root, name).find((home) => home.package === owner && home.file !== file);
}

export const isPackage = dataQuery('isPackage', (host, root, name) => packageNamed(host, root, name) !== undefined);

/** What `adapter.dispatch` finds for `namespace.name`. */
export const dispatchTarget = dataQuery('dispatch', (host, root, key): MacroHome | undefined => {
  const [namespace = '', name = ''] = key.split('.');
  const rule = asList(projectFile(host, root).dispatch)
    .map(asObject)
    .find((item) => item.macro_namespace === namespace);
  const order = rule ? asTexts(rule.search_order) : [projectName(host, root), namespace];
  const candidates = dispatchPrefixes(profileOf(host, root).target.type).map((prefix) => `${prefix}__${name}`);
  for (const owner of order) {
    for (const candidate of candidates) {
      if (owner === 'dbt' && isBuiltinImplementation(candidate)) return { name: candidate, package: owner, file: '' };
      const home = packageMacro(host, root, owner, candidate);
      if (home) return home;
    }
  }
  return undefined;
});

/** The macros that may call `config()`, directly or through others. Most projects have none. */
export const configuringMacros = barrierQuery('configuringMacros', (host, root): readonly string[] => {
  const files = filesWithRole(host, root, 'macro').map(({ path }) => path);
  const plain = (name: string): string => name.replace(/^[a-z]+__/, '');
  const names = new Set(files.flatMap((path) => macroOutline(host, root, path).configuring).map(plain));
  for (const name of names) {
    for (const path of files) {
      const { template, blocks } = macroFile(host, root, path);
      if (template.text.includes(name))
        for (const caller of macrosMentioning(template, blocks, name)) names.add(plain(caller));
    }
  }
  return [...names];
});

const macroOutline = barrierQuery('macroOutline', (host, root, path) => {
  const { template, blocks } = macroFile(host, root, path);
  const configuring = template.text.search(CONFIG_CALL) < 0 ? [] : macrosMentioning(template, blocks, CONFIG_CALL);
  return { names: [...blocks.keys()], configuring };
});

function macrosMentioning({ text }: Template, blocks: MacroFile['blocks'], pattern: string | RegExp): string[] {
  return [...blocks.values()]
    .filter(
      ({ macroName, bodySpan }) =>
        !macroName.replace(/^[a-z]+__/, '').startsWith('test_') &&
        text.slice(bodySpan.start, bodySpan.end).search(pattern) >= 0,
    )
    .map(({ name }) => name);
}

const macroTable = objectQuery('macroTable', (host, root) => {
  const table = new Map<string, MacroHome[]>();
  for (const file of filesWithRole(host, root, 'macro')) {
    for (const name of macroOutline(host, root, file.path).names)
      append(table, name, { name, package: file.package, file: file.path });
  }
  return table;
});
