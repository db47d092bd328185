import { isMap, isSeq, parseDocument } from 'yaml';
import { CONFIG_VERSION } from './types';

/** headwater.yml with one more entry in a list, and its comments and line ends kept. Throws when it cannot be edited safely. */
export function appendToConfig(text: string | undefined, section: string, entry: object | string): string {
  const original = text ?? '';
  const isBlank = original.replace(/#.*/g, '').trim() === '';
  const start = `${original}${original && !original.endsWith('\n') ? '\n' : ''}`;
  const document = parseDocument(isBlank ? `${start}version: ${CONFIG_VERSION}\n` : original, { prettyErrors: false });
  const [error] = document.errors;
  if (error || !isMap(document.contents)) {
    throw new Error(`headwater.yml is not valid${error ? ` (${error.message})` : ''}. Mend it, then try again.`);
  }
  const path = section.split('.');
  // A parent with no value cannot be written into.
  if (path.length > 1 && !document.get(path[0])) document.set(path[0], document.createNode({}));
  const list = document.getIn(path);
  if (isSeq(list)) list.add(document.createNode(entry));
  else if (list === undefined || list === null) document.setIn(path, document.createNode([entry]));
  else throw new Error(`\`${section}\` in headwater.yml must be a list. Mend it, then try again.`);
  const written = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return original.includes('\r\n') ? written.replace(/\r?\n/g, '\r\n') : written;
}
