import { EVENT_ID, getScalarValue, type Event } from 'js-yaml';
import type { Span } from '../../text/span';
import { objectQuery, type DbtHost } from '../host';
import { readEvents } from './events';
import type { YamlPath } from './read';

interface Place {
  /** A scalar's text, without quotes. A collection has that of its key, or of its first entry. */
  readonly span: Span;
  readonly children?: ReadonlyMap<string | number, Place>;
}

const NOWHERE: Place = { span: { start: 0, end: 0 } };

/** Where a value is written, or else the nearest one around it. Positions are worked out only when asked for. */
export function yamlSpan(host: DbtHost, root: string, file: string, path: YamlPath): Span {
  let place = yamlPlaces(host, root, file);
  for (const step of path) {
    const child = place.children?.get(step);
    if (child) place = child;
    // A single value may stand for a list of one.
    else if (step !== 0) break;
  }
  return place.span;
}

const yamlPlaces = objectQuery('yamlPlaces', (host, _root, file): Place => {
  const { text, events, toOriginal } = readEvents(host.readText(file) ?? '');
  const anchors = new Map<string, Place>();
  let next = 1;

  const read = (key?: Place): Place => {
    const event: Event | undefined = events[next++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return NOWHERE;
    if (event.type === EVENT_ID.ALIAS) return anchors.get(text.slice(event.anchorStart, event.anchorEnd)) ?? NOWHERE;
    let place = key ?? NOWHERE;
    if (event.type !== EVENT_ID.SCALAR) place = readCollection(event.type === EVENT_ID.MAPPING, key);
    else if (event.valueStart >= 0)
      place = { span: { start: toOriginal(event.valueStart), end: toOriginal(event.valueEnd) } };
    if (event.anchorStart >= 0) anchors.set(text.slice(event.anchorStart, event.anchorEnd), place);
    return place;
  };
  const readCollection = (keyed: boolean, key: Place | undefined): Place => {
    const children = new Map<string | number, Place>();
    let span = key?.span;
    for (let event = events[next]; event && event.type !== EVENT_ID.POP; event = events[next]) {
      const first = read();
      span ??= first.span;
      const name = keyed && event.type === EVENT_ID.SCALAR ? getScalarValue(text, event) : children.size;
      const child = keyed ? read(first) : first;
      if (name === '<<') mergeInto(children, child);
      else children.set(name, child);
    }
    next++;
    return { span: span ?? NOWHERE.span, children };
  };
  return read();
});

function mergeInto(children: Map<string | number, Place>, base: Place): void {
  for (const [name, place] of base.children ?? []) {
    if (typeof name === 'number') mergeInto(children, place);
    else if (!children.has(name)) children.set(name, place);
  }
}
