import type { Change, Finding, ImpactReport, ImpactRow, ImpactView, TagWarning, Verdict } from '../../protocol';
import { count, shownCount } from '../../support/words';
import { groupBy } from '../../support/collections';
import { columnOf } from '../assets';
import type { Context } from '../context';
import { locatePlace } from '../document';
import {
  byVerdict,
  effectWords,
  headline,
  isOpen,
  pathWords,
  placeWords,
  VERDICT_TITLES,
  WARNING_TITLE,
} from './summary';

const MAX_ROWS = 300;

const LOOKS: Readonly<Record<Verdict, Pick<ImpactRow, 'icon' | 'tone'>>> = {
  breaks: { icon: 'error', tone: 'error' },
  blocked: { icon: 'circle-slash', tone: 'warning' },
  rows: { icon: 'list-filter', tone: 'info' },
  values: { icon: 'symbol-number', tone: 'info' },
  shape: { icon: 'table', tone: 'info' },
  unknown: { icon: 'question', tone: 'warning' },
};

export function impactView(context: Context): ImpactView {
  const { shown: report, supposed, stale, refusal } = context.impact;
  if (!report) {
    const waiting = stale ? 'Waiting for the SQL to be complete.' : 'Checking your changes…';
    return {
      headline: refusal ?? waiting,
      counts: {},
      changes: 0,
      state: refusal ? 'unavailable' : stale ? 'stale' : 'current',
      rows: [],
    };
  }
  const groups = byVerdict(report.findings);
  const accepted = report.findings.filter((finding) => !isOpen(finding));
  const findingRows = (findings: readonly Finding[]): ImpactRow[] =>
    limited([...groupBy(findings, ({ asset }) => asset).values()], (own) => consumerRow(context, report, own));
  const rows: ImpactRow[] = [
    ...groups.map(({ verdict, findings }, position) => ({
      label: VERDICT_TITLES[verdict],
      description: String(consumerCount(findings)),
      ...LOOKS[verdict],
      expanded: position === 0 || findings.length <= 5,
      children: findingRows(findings),
    })),
    {
      label: WARNING_TITLE,
      description: String(report.warnings.length),
      icon: 'shield',
      tone: 'warning',
      expanded: true,
      children: limited(report.warnings, (warning) => warningRow(context, warning)),
    },
    { label: 'Accepted', description: String(accepted.length), icon: 'pass', children: findingRows(accepted) },
    {
      label: 'Your changes',
      description: String(report.changes.length),
      icon: 'edit',
      expanded: groups.length === 0,
      children: supposed ? [] : limited(report.changes, (change) => changeRow(context, change)),
    },
    {
      label: 'Not checked',
      icon: 'eye-closed',
      expanded: groups.length === 0,
      children: report.unchecked.map((label) => ({
        label: label.replaceAll('`', ''),
        tooltip: label.replaceAll('`', ''),
      })),
    },
  ];
  return {
    headline: supposed
      ? supposedHeadline(report)
      : `${headline(report)}${stale ? ' This is the last result from before the SQL was half typed.' : ''}`,
    counts: Object.fromEntries(groups.map(({ verdict, findings }) => [verdict, consumerCount(findings)])),
    changes: report.changes.length,
    state: supposed ? 'supposed' : stale ? 'stale' : 'current',
    rows: rows.filter(({ children }) => children?.length),
  };
}

function supposedHeadline({ changes, findings }: ImpactReport): string {
  const condition = changes[0]?.message.replace(/\.$/, '') ?? 'If this changed';
  return `${condition}: it ${effectWords(findings) || 'has no impact on what could be checked'}.`;
}

function limited<Item>(items: readonly Item[], rowOf: (item: Item) => ImpactRow): ImpactRow[] {
  const shown = shownCount(items.length, MAX_ROWS);
  const rest =
    shown < items.length
      ? [{ label: `and ${count(items.length - shown, 'more', 'more')}`, description: 'headwater check lists them all' }]
      : [];
  return [...items.slice(0, shown).map(rowOf), ...rest];
}

function changeRow(context: Context, change: Change): ImpactRow {
  const exists = context.workspace.text(change.file) !== undefined;
  return {
    label: change.message,
    description: placeWords(change),
    tooltip: change.message,
    location: exists ? locatePlace(context, change) : undefined,
  };
}

function warningRow(context: Context, warning: TagWarning): ImpactRow {
  const { name, file, line, message } = warning;
  return {
    label: name,
    description: message,
    tooltip: [placeWords(warning), message, pathWords(warning)].join('\n'),
    location: file === null ? undefined : locatePlace(context, { file, line: line ?? 1 }),
  };
}

function consumerCount(findings: readonly Finding[]): number {
  return new Set(findings.map(({ asset }) => asset)).size;
}

/** One row for a consumer, however many of its lines or columns are affected. */
function consumerRow(context: Context, report: ImpactReport, findings: readonly Finding[]): ImpactRow {
  const rows = findings.map((finding) => findingRow(context, report, finding));
  const [first, second] = rows;
  if (first && !second) return first;
  const isValues = findings[0]?.verdict === 'values';
  const labelOf = ({ column, line, name }: Finding): string =>
    (isValues ? column : null) ?? (line === null ? (column ?? name) : `Line ${line}`);
  return {
    label: findings[0]?.name ?? '',
    description: count(findings.length, isValues ? 'column' : 'place'),
    tooltip: first?.tooltip,
    location: first?.location,
    children: limited([...findings.entries()], ([position, finding]) => ({
      ...rows[position],
      label: labelOf(finding),
    })),
  };
}

function findingRow(context: Context, { changes }: ImpactReport, finding: Finding): ImpactRow {
  const { name, column, verdict, file, line, message, path, accepted } = finding;
  const location = file === null ? undefined : locatePlace(context, { file, line: line ?? 1 });
  const change = changes[finding.change ?? -1];
  const steps = path.map((step, position): ImpactRow => {
    const asset = context.graph().asset(step.asset);
    const place =
      position === 0 && change?.file
        ? change
        : ((step.column === null ? undefined : columnOf(asset, step.column)?.place) ?? asset?.place);
    return {
      label: step.column === null ? step.name : `${step.name}.${step.column}`,
      description: position === 0 ? 'the change' : undefined,
      icon: position === 0 ? 'edit' : 'arrow-small-down',
      location: position === path.length - 1 ? location : locatePlace(context, place),
    };
  });
  const label = verdict === 'values' && column !== null ? `${name}.${column}` : name;
  const subject = [`${label} `, `The test ${label} `].find((words) => message.startsWith(words)) ?? '';
  return {
    label,
    description: accepted ?? message.slice(subject.length),
    tooltip: [placeWords(finding), message, pathWords(finding)].join('\n'),
    location,
    children: steps.length > 1 ? steps : undefined,
  };
}
