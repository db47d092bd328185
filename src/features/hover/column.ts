import type { Role } from '../../model/role';
import { clip, sentenceList, shortList, shownCount } from '../../support/words';
import { columnOf } from '../assets';
import type { Context } from '../context';
import { locatePlace } from '../document';
import { bold, code, dotted, link, plain, sqlBlock } from '../markdown';
import type { ColumnStory } from '../provenance/column-story';
import type { Origin } from '../provenance/origins';
import type { ComputingStep } from '../provenance/steps';
import { usageSentence } from '../provenance/usage';
import { macrosIn } from '../sql/text';
import type { Subject } from '../subject';
import { columnTags, sourceTags, type ShownTag } from '../tags/shown';
import {
  assetLink,
  descriptionOf,
  doubtsSection,
  lineageLink,
  MAX_INLINE_SQL,
  rowsSection,
  section,
  tagsSection,
  whereLink,
} from './parts';

const MAX_SOURCES = 4;
const MAX_STEPS = 2;
const MAX_FORMULA_LINES = 5;
const MAX_FORMULA_WIDTH = 100;

/** What it is, how it is computed, where it comes from and which rows it has, in that order. */
export function columnHover(context: Context, subject: Subject, story: ColumnStory): (string | undefined)[] {
  const formula = story.hasFormula ? story.steps[0] : undefined;
  const usage = usageSentence(context.graph(), story);
  return [
    // At the top, since the editor hides all but a long hover's first lines.
    dotted([
      title(subject, story, formula),
      lineageLink(context, subject, subject.meaning.kind === 'asset' ? 'pipeline' : undefined),
    ]),
    descriptionOf(story.description),
    formula && sqlBlock(shortFormula(formula.formula)),
    templateNote(subject, formula),
    sourcesSection(context, story),
    tagsSection(tagsOf(context, story)),
    stepsSection(subject, story, formula),
    rowsSection(context, subject, story.rows),
    doubtsSection(story.doubts),
    usage && `${usage}${context.indexing() ? ' so far' : ''}`,
  ];
}

function tagsOf(context: Context, { addresses, reads }: ColumnStory): ShownTag[] {
  return addresses.length > 0 ? columnTags(context, addresses) : sourceTags(context, reads);
}

function title(subject: Subject, story: ColumnStory, formula: ComputingStep | undefined): string {
  const { meaning, document, span } = subject;
  const name = [story.owner, story.name].filter(Boolean).join('.');
  const namesIt = meaning.kind === 'column' && meaning.defines?.expression !== undefined && meaning.reads.length === 0;
  const here =
    formula?.path === document.path &&
    ((namesIt && formula.name === name) || formula.line === document.lines.positionAt(span.start).line + 1);
  const where =
    formula &&
    !here &&
    `computed ${formula.name && formula.name !== name ? `as ${code(formula.name)} ` : ''}at ${whereLink(subject, formula)}`;
  return dotted([`${bold(name)}${story.type ? ` ${code(story.type)}` : ''}`, where || undefined]);
}

function shortFormula(formula: string): string {
  const lines = formula.split('\n');
  if (lines.length === 1) return clip(formula, MAX_FORMULA_WIDTH * 3);
  const shown = shownCount(lines.length, MAX_FORMULA_LINES);
  const kept = lines.slice(0, shown).map((line) => clip(line, MAX_FORMULA_WIDTH));
  return [...kept, ...(shown < lines.length ? [`-- and ${lines.length - shown} more lines`] : [])].join('\n');
}

/** Names the macros that made the column, and the other columns that the same turn of text makes. */
function templateNote({ meaning, repeats }: Subject, formula: ComputingStep | undefined): string | undefined {
  const column = meaning.kind === 'column' ? (meaning.defines ?? meaning.reads[0]) : undefined;
  const own = meaning.kind === 'column' && column?.expression ? macrosIn(meaning.unit, column.span) : [];
  const macros = [...new Set([...own, ...(formula?.macros ?? [])])];
  const names = repeats.flatMap((other) =>
    other.kind === 'column' ? ((other.defines ?? other.reads[0])?.name ?? []) : [],
  );
  const others = [...new Set(names)].filter((name) => name !== column?.name);
  return (
    dotted([
      macros.length > 0
        ? `Made by the ${macros.length > 1 ? 'macros' : 'macro'} ${sentenceList(macros.map(code))}`
        : undefined,
      others.length > 0 ? `In other turns of the loop: ${shortList(others.map(code), 4)}` : undefined,
    ]) || undefined
  );
}

const ROLE_WORDS: Partial<Record<Role, string>> = {
  aggregation: 'aggregated',
  conditional: 'in a condition',
  window: 'orders or splits a window',
};

function sourcesSection(
  context: Context,
  { sources, through, owner, name, doubts, steps }: ColumnStory,
): string | undefined {
  const passage =
    through.length > 0
      ? `through ${shortList(
          through
            .slice(0, 5)
            .map((id) => assetLink(context, id))
            .concat(through.slice(5)),
          3,
        )}`
      : undefined;
  const [only] = sources;
  if (!only) return doubts.length === 0 && steps.length > 0 ? dotted(['Reads no column', passage]) : undefined;
  if (sources.length === 1 && only.table === owner && only.column === name && !only.path) {
    return context.indexing() ? 'Nothing that is indexed so far feeds it.' : 'A source column: nothing known feeds it.';
  }
  // What makes the value comes before what only steers it.
  const steers = ({ role }: Origin): number => Number(role === 'conditional' || role === 'window');
  const shown = [...sources].sort((a, b) => steers(a) - steers(b)).slice(0, shownCount(sources.length, MAX_SOURCES));
  const items = shown.map((source) => dotted([sourceLink(context, source), ROLE_WORDS[source.role]]));
  if (sources.length === 1) return section('From', [dotted([...items, passage])]);
  const rest = shown.length < sources.length ? `and ${sources.length - shown.length} more` : undefined;
  return section('From', items, rest)?.replace('\n', passage ? ` (${passage})\n` : '\n');
}

function sourceLink(context: Context, { asset, table, column, path }: Origin): string {
  const known = asset === undefined ? undefined : context.graph().asset(asset);
  const place = columnOf(known, column)?.place ?? known?.place;
  const field = path ? `${path.startsWith('[') ? '' : '.'}${path}` : '';
  return link(code(`${table}.${column}${field}`), locatePlace(context, place));
}

function stepsSection(subject: Subject, story: ColumnStory, formula: ComputingStep | undefined): string | undefined {
  const steps = story.steps.filter((step) => step !== formula);
  const total = story.stepCount - (formula ? 1 : 0);
  const items = steps
    .slice(0, shownCount(total, MAX_STEPS))
    .map((step) =>
      dotted([
        `${step.name ? `${plain(step.name)} = ` : ''}${code(clip(step.formulaLine, MAX_INLINE_SQL))}`,
        step.macros[0] && `macro ${code(step.macros[0])}`,
        whereLink(subject, step),
      ]),
    );
  return section(
    formula ? 'Earlier steps' : 'Computed by',
    items,
    total > items.length ? `and ${total - items.length} more` : undefined,
  );
}
