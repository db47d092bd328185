import { evaluate, toText, Unknown, unknownIn, type Value } from '../../jinja';
import { holeMarker, type Fragment, type Hole, type Mapping } from '../../text/fragment';
import { textOf, type Span } from '../../text/span';
import type { NodeContext } from '../context/node-context';
import { asObject } from '../json';
import { nodeRecord } from '../nodes/table';
import type { JsonObject } from '../types';
import { yamlSpan } from '../yaml/places';
import { valueAt, yamlFile, type YamlPath } from '../yaml/read';
import { gapProblem } from './draft';

/** Writes SQL from the values of a YAML file, so that the columns that they name are analysed like any others. */
export class YamlSql {
  private sql = '';
  private readonly mappings: Mapping[] = [];
  private readonly holes: Hole[] = [];
  private readonly text: string;

  constructor(
    private readonly context: NodeContext,
    /** Where the keywords between the values map to. */
    private readonly place: Span,
  ) {
    this.text = context.host.readText(context.entry.file) ?? '';
  }

  write(sql: string, source = this.place): this {
    const generated = { start: this.sql.length, end: this.sql.length + sql.length };
    this.mappings.push({ generated, source, verbatim: source !== this.place && textOf(this.text, source) === sql });
    this.sql += sql;
    return this;
  }

  /** SQL that the user wrote, which may hold Jinja. */
  expression(value: string, source: Span): this {
    if (!/\{[{%]/.test(value)) {
      // A block or a folded value differs from its text only in white space, and the text keeps the positions.
      const written = textOf(this.text, source);
      const same = written.replace(/\s+/g, '') === value.replace(/\s+/g, '');
      return this.write(same ? written : value, source).write(value.includes('--') ? '\n' : '');
    }
    const rendered = evaluateAt(this.context, value, source);
    const unknown = unknownIn(rendered);
    if (!unknown) return this.write(toText(rendered), source);
    this.context.problems.push(gapProblem(source, unknown.reason, unknown.remedy));
    this.holes.push({ source, reason: unknown.reason, remedy: unknown.remedy });
    return this.write(holeMarker(this.holes.length - 1), source);
  }

  fragment(): Fragment {
    return {
      sql: this.sql,
      mappings: this.mappings.filter(({ generated }) => generated.end > generated.start),
      holes: this.holes,
    };
  }
}

/** Evaluates Jinja that stands in a YAML value. */
export function evaluateAt(context: NodeContext, text: string, span: Span): Value {
  context.enclosing.push(span);
  const { value, problems } = evaluate(text, context.options);
  context.enclosing.pop();
  return problems[0] ? new Unknown(problems[0].message) : value;
}

/** A node's own YAML entry, and the way to the positions in it. */
export function yamlEntry({ host, root, entry }: NodeContext): {
  value: JsonObject;
  spanOf: (...path: YamlPath) => Span;
} {
  const at = nodeRecord(host, root, entry.id)?.properties?.at ?? [];
  return {
    value: asObject(valueAt(yamlFile(host, root, entry.file).content, at)),
    spanOf: (...path) => yamlSpan(host, root, entry.file, [...at, ...path]),
  };
}
