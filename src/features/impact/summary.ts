import { VERDICTS, type Change, type Finding, type ImpactReport, type Verdict } from '../../protocol';
import { count, kindWords, sentenceList } from '../../support/words';

export const VERDICT_TITLES: Readonly<Record<Verdict, string>> = {
  breaks: 'Breaks',
  blocked: 'Blocked',
  rows: 'May change rows',
  values: 'May change values',
  shape: 'Changes columns',
  unknown: 'Could not check',
};

export const WARNING_TITLE = 'Sensitive data spreads';

const KIND_NOUNS: Readonly<Record<string, string>> = { documentation: 'YAML entry', api: 'API route' };

export function isOpen({ accepted }: Finding): boolean {
  return accepted === undefined;
}

/** The verdicts that have findings, the gravest first. Accepted breaks are left out. */
export function byVerdict(findings: readonly Finding[]): { verdict: Verdict; findings: Finding[] }[] {
  const groups = VERDICTS.map((verdict) => ({
    verdict,
    findings: findings.filter((each) => each.verdict === verdict && isOpen(each)).sort(byNearness),
  }));
  return groups.filter((group) => group.findings.length > 0);
}

/** What is built comes before its tests, and the consumers next to the change before those further on. */
function byNearness(a: Finding, b: Finding): number {
  return Number(a.assetKind === 'test') - Number(b.assetKind === 'test') || a.path.length - b.path.length;
}

const IN_WAREHOUSE = ' in the warehouse';

/** "3 models and 1 test here, and 1 view in the warehouse". */
function consumerWords(findings: readonly Finding[]): string {
  const byKind = new Map<string, Set<string>>();
  for (const { asset, assetKind, file } of findings) {
    const key = `${KIND_NOUNS[assetKind] ?? kindWords(assetKind)}\0${file === null ? IN_WAREHOUSE : ''}`;
    byKind.set(key, (byKind.get(key) ?? new Set<string>()).add(asset));
  }
  const parts = [...byKind].map(([key, { size }]) => {
    const [noun = '', where = ''] = key.split('\0');
    return { words: count(size, noun), where, rank: noun === 'test' ? 1 : 0 };
  });
  const sorted = parts.sort((a, b) => a.rank - b.rank);
  const wordsAt = (place: string): string =>
    sentenceList(sorted.filter(({ where }) => where === place).map(({ words }) => words));
  const [here, there] = [wordsAt(''), wordsAt(IN_WAREHOUSE)];
  return there === '' ? here : `${here && `${here} here, and `}${there}${IN_WAREHOUSE}`;
}

const EFFECTS: Readonly<Record<Verdict, (consumers: string) => string>> = {
  breaks: (consumers) => `breaks ${consumers}`,
  blocked: (consumers) => `blocks ${consumers}`,
  rows: (consumers) => `may change the rows of ${consumers}`,
  values: (consumers) => `may change values in ${consumers}`,
  shape: (consumers) => `changes the columns of ${consumers}`,
  unknown: (consumers) => `could not be checked for ${consumers}`,
};

/** "breaks 3 models, and blocks 1 exposure". Empty when there are no findings. */
export function effectWords(findings: readonly Finding[]): string {
  const isOutdated = ({ verdict, assetKind }: Finding): boolean => verdict === 'shape' && assetKind === 'documentation';
  const outdated = findings.filter((each) => isOutdated(each) && isOpen(each));
  const parts = [
    ...byVerdict(findings.filter((each) => !isOutdated(each))).map((group) =>
      EFFECTS[group.verdict](consumerWords(group.findings)),
    ),
    ...(outdated.length > 0 ? [`leaves ${consumerWords(outdated)} out of date`] : []),
  ];
  return parts.length > 1 ? `${parts.slice(0, -1).join(', ')}, and ${parts.at(-1) ?? ''}` : parts.join('');
}

/** The subject of a sentence about a change: "Removing `email`". */
export function changeWords({ kind, column, name, to }: Change): string {
  const subject = `\`${column ?? name}\``;
  if (kind === 'column-removed' || kind === 'asset-removed') return `Removing ${subject}`;
  if (kind === 'column-renamed' || kind === 'asset-renamed')
    return `Renaming ${subject}${to === undefined ? '' : ` to \`${to}\``}`;
  if (kind === 'column-added' || kind === 'asset-added') return `Adding ${subject}`;
  if (kind === 'column-retyped') return `Retyping ${subject}`;
  if (kind === 'column-changed') return `Changing ${subject}`;
  if (kind === 'columns-reordered') return 'Reordering the columns';
  return kind === 'unreadable' || kind === 'rows-changed'
    ? 'This edit'
    : `Changing the ${kind.replace('-changed', '').replace('distinct', 'de-duplication')}`;
}

/** The whole report in brief. */
export function headline(report: ImpactReport): string {
  const reached = new Set(report.warnings.map(({ asset }) => asset)).size;
  return `${verdictSentence(report)}${reached > 0 ? ` Sensitive data newly reaches ${count(reached, 'asset')}.` : ''}`;
}

/** One sentence for the findings. It says "no impact" only of what was checked. */
function verdictSentence({ changes, findings, base }: ImpactReport): string {
  const effects = effectWords(findings);
  if (effects) return `Compared with ${base}, this ${effects}.`;
  if (findings.length > 0) return `Compared with ${base}, this has only accepted breaks.`;
  if (changes.length === 0) return `No change in meaning since ${base}, in what could be checked.`;
  return `${count(changes.length, 'change')} since ${base}, with no impact on what could be checked.`;
}

export function pathWords({ path }: Pick<Finding, 'path'>): string {
  return path.map(({ name, column }) => (column === null ? name : `${name}.${column}`)).join(' → ');
}

export function placeWords({ file, line, name }: Pick<Finding, 'file' | 'line' | 'name'>): string {
  return file === null ? `${name} (warehouse)` : `${file}:${line ?? 1}`;
}
