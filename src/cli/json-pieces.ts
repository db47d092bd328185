const ITEMS_PER_PIECE = 25;

/** The text of `JSON.stringify`, with a report's lists in pieces. A large project's would be too long for one string. */
export function* jsonPieces(report: unknown): Generator<string> {
  if (typeof report !== 'object' || report === null || Array.isArray(report)) {
    yield JSON.stringify(report);
    return;
  }
  const fields = Object.entries(report).filter(([, value]) => value !== undefined);
  yield '{';
  for (const [position, [name, value]] of fields.entries()) {
    yield `${position > 0 ? ',' : ''}${JSON.stringify(name)}:`;
    if (Array.isArray(value)) yield* listPieces(value);
    else yield JSON.stringify(value);
  }
  yield '}';
}

function* listPieces(items: readonly unknown[]): Generator<string> {
  yield '[';
  for (let at = 0; at < items.length; at += ITEMS_PER_PIECE) {
    yield (at > 0 ? ',' : '') + JSON.stringify(items.slice(at, at + ITEMS_PER_PIECE)).slice(1, -1);
  }
  yield ']';
}
