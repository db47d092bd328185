import { columnKey, type AssetId } from '../../model/asset';
import { VERDICTS, type Card, type CardColumn, type ImpactReport, type View, type ViewVerdict } from '../../protocol';
import { groupBy } from '../../support/collections';
import { inPipeline } from '../assets';
import type { Context } from '../context';
import { isOpen } from './summary';

/** A change or finding, as the panel marks it. */
interface Mark {
  readonly asset: AssetId;
  readonly column: string | null;
  readonly verdict: ViewVerdict;
  readonly message: string;
  readonly file: string | null;
  readonly line: number | null;
  readonly removed: boolean;
}

const GRAVITY: readonly ViewVerdict[] = ['breaks', 'changed', ...VERDICTS.slice(1)];

/** The assets that an impact picture must show. A test is among them only when it fails. */
export function affectedAssets(context: Context): AssetId[] {
  const graph = context.graph();
  const { changes = [], findings = [] } = context.impact.shown ?? {};
  const shown = findings.filter(({ asset, verdict }) => verdict === 'breaks' || inPipeline(graph, asset));
  const ids = [
    ...changes.map(({ asset }) => asset),
    ...shown.flatMap(({ path, asset }) => [...path.map((step) => step.asset), asset]),
  ];
  return [...new Set(ids)].filter((id) => graph.has(id));
}

/** The view with its changed and affected cards and columns marked. */
export function withImpact(context: Context, view: View): View {
  const { shown: report, refusal, stale } = context.impact;
  const marks = report ? marksOf(report) : [];
  const byAsset = groupBy(marks, ({ asset }) => asset);
  const path = view.uri === undefined ? undefined : context.pathOf(view.uri);
  const inFile = view.kind === 'pipeline' ? [] : marks.filter(({ file }) => file === path);
  const byCard = groupBy(inFile, ({ line }) => innermostCard(view, (line ?? 0) - 1));
  const cards = view.cards.map((card) => {
    const own = card.asset === undefined ? (card.id === view.anchor ? inFile : []) : (byAsset.get(card.asset) ?? []);
    return markCard(card, [...new Set([...own, ...(byCard.get(card) ?? [])])], view.kind === 'pipeline');
  });
  const isMarked = cards.some(({ verdict }) => verdict);
  const none = 'Nothing here is changed or affected. The Impact view lists what could not be checked.';
  const messages = [
    refusal,
    stale && 'These verdicts are from before the SQL was half typed.',
    !isMarked && report && none,
  ];
  const notices = messages.filter((message) => typeof message === 'string').map((message) => ({ message }));
  return { ...view, cards, impact: isMarked, notices: [...notices, ...(view.notices ?? [])] };
}

function marksOf({ changes, findings }: ImpactReport): Mark[] {
  return [
    ...changes.map((change): Mark => ({
      ...change,
      column: change.kind === 'column-renamed' ? (change.to ?? change.column) : change.column,
      verdict: 'changed',
      removed: change.kind === 'column-removed',
    })),
    ...findings.filter(isOpen).map((finding): Mark => ({ ...finding, removed: false })),
  ];
}

function innermostCard({ cards, uri }: View, line: number): Card | undefined {
  const height = ({ location }: Card): number =>
    location ? location.range.end.line - location.range.start.line : Infinity;
  const around = cards.filter(
    ({ location, kind }) =>
      kind !== 'table' &&
      location !== undefined &&
      location.uri === uri &&
      location.range.start.line <= line &&
      line <= location.range.end.line,
  );
  return around.sort((a, b) => height(a) - height(b))[0];
}

function gravest(marks: readonly Mark[]): ViewVerdict | undefined {
  return GRAVITY.find((verdict) => marks.some((mark) => mark.verdict === verdict));
}

function markCard(card: Card, marks: readonly Mark[], showsRemoved: boolean): Card {
  if (marks.length === 0) return card;
  const ofColumn = (name: string): Mark[] =>
    marks.filter(({ column }) => column !== null && columnKey(column) === columnKey(name));
  const lost = marks.filter(
    ({ removed, column }) => showsRemoved && removed && !card.columns.some(({ name }) => name === column),
  );
  const gone = lost.map(({ column }): CardColumn => ({
    id: `${card.id}/removed/${column}`,
    name: column ?? '',
    derivation: 'source',
    type: 'removed',
    verdict: 'changed',
  }));
  return {
    ...card,
    verdict: gravest(marks),
    columns: [...card.columns.map((column) => ({ ...column, verdict: gravest(ofColumn(column.name)) })), ...gone],
    facts: [
      ...marks
        .slice(0, 8)
        .map(({ verdict, message }) => ({ label: verdict === 'changed' ? 'Change' : 'Impact', value: message })),
      ...(card.facts ?? []),
    ],
  };
}
