import type { StatementLineage } from '../lineage/types';
import type { Position, View } from '../protocol';
import { shortList } from '../support/words';
import { toGenerated, toSource } from '../text/fragment';
import { spanContains, spanLength, type Span } from '../text/span';
import { assetName, scopeName } from './assets';
import type { Context } from './context';
import type { Document, Unit } from './document';
import { Ids } from './ids';

/** A statement of a file, as pictures and the outline name it. */
export interface FileStatement {
  readonly unit: Unit;
  readonly statement: StatementLineage;
  /** Built from what it writes. Both renderings of an incremental model share one. */
  readonly id: string;
  /** `INSERT` */
  readonly verb: string;
  /** `INSERT orders` */
  readonly label: string;
  /** In the document. */
  readonly span: Span;
}

export function statementsOf(context: Context, document: Document): FileStatement[] {
  const ids = { full: new Ids(), incremental: new Ids() };
  return document.units
    .filter(({ variant }) => variant !== 'uses')
    .flatMap((unit) =>
      unit.lineage.statements.map((statement) => {
        const verb = verbOf(statement);
        const label = labelOf(context, unit, statement, verb);
        const id = ids[unit.variant === 'incremental' ? 'incremental' : 'full'].take(
          `statement:${label.toLowerCase()}`,
        );
        const suffix = { full: '', uses: '', incremental: ' (incremental run)', hook: ' (hook)' }[unit.variant];
        return { unit, statement, id, verb, label: label + suffix, span: toSource(unit.fragment, statement.span) };
      }),
    );
}

function verbOf({ node, outputs }: StatementLineage): string {
  if (node.kind === 'query') return outputs[0]?.table ? 'SELECT INTO' : 'SELECT';
  if (node.kind === 'create' || node.kind === 'drop' || node.kind === 'alter') {
    return `${node.kind} ${node.object.replace('_', ' ')}`.toUpperCase();
  }
  if (node.kind === 'insert' && node.overwrite) return 'INSERT OVERWRITE';
  return node.kind === 'variable' ? 'SET' : node.kind.toUpperCase();
}

function labelOf(context: Context, unit: Unit, { outputs }: StatementLineage, verb: string): string {
  const targets = outputs.flatMap(({ table, scope }) =>
    table ? (scopeName(context, unit, scope) ?? table.displayName) : [],
  );
  if (targets.length > 0) return `${verb} ${shortList([...new Set(targets)], 2)}`;
  return unit.document.analysis.kind === 'sql' ? verb : assetName(context.graph(), unit.asset);
}

/** The statement that holds a position, else the nearest before it. Text of only the incremental run chooses that run. */
export function statementIndexAt(statements: readonly FileStatement[], document: Document, position: Position): number {
  const offset = document.lines.offsetAt(position);
  const holding = statements.findIndex(({ unit, statement }) =>
    toGenerated(unit.fragment, offset).some((span) => spanLength(span) === 0 && spanContains(statement.span, span)),
  );
  if (holding >= 0) return holding;
  const own = ({ unit }: FileStatement): boolean => unit.variant === 'full';
  return Math.max(
    0,
    statements.findLastIndex((entry) => own(entry) && entry.span.start <= offset),
  );
}

export function statementList(statements: readonly FileStatement[], document: Document): View['statements'] {
  return statements.length > 1
    ? statements.map(({ label, span }) => ({ label, location: document.locate(span) }))
    : undefined;
}

/** Why a stretch of the document cannot be trusted: SQL or a template that is not valid as it stands. */
export function brokenReason({ analysis }: Document, stretch: Span): string | undefined {
  const problem = analysis.summary.problems.find(
    ({ code, span }) =>
      code === 'jinja-syntax' || (code === 'syntax' && stretch.start <= span.end && span.start <= stretch.end),
  );
  return problem && `Line ${problem.line}: ${problem.message}`;
}
