/** FNV-1a over UTF-16 code units. */
export function fingerprintOf(texts: readonly string[]): number {
  let hash = 0x811c9dc5;
  for (const text of texts) {
    for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
    hash = Math.imul(hash, 0x01000193);
  }
  return hash | 0;
}
