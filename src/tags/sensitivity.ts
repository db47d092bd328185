import type { AssetTag } from '../model/asset';

export const DEFAULT_SENSITIVE: readonly string[] = [
  'pii',
  'phi',
  'pci',
  'gdpr',
  'hipaa',
  'personal_data',
  'sensitive',
  'confidential',
  'restricted',
  'secret',
  'privacy_category',
  'sensitivity=high',
];

/** A warehouse names a tag with its database and schema, where code may not. */
export function tagKey(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1).toLowerCase();
}

export function tagLabel({ name, value }: AssetTag): string {
  return value && !/^(?:true|yes)$/i.test(value) ? `${name}=${value}` : name;
}

/** `pii: false` says that the tag does not apply. */
export function isOff({ value }: AssetTag): boolean {
  return /^(?:false|no|none|off)$/i.test(value ?? '');
}

/** `pii` matches `contains_pii` and `class=pii`, but not `non_pii`; `tier=gold` matches only itself. */
export function matchesAny(patterns: readonly string[], { name, value = '' }: AssetTag): boolean {
  const [own, ownValue] = [wordsOf(tagKey(name)), wordsOf(value)];
  return patterns.some((pattern) => {
    const [sought = '', soughtValue] = pattern.split('=');
    const words = wordsOf(tagKey(sought));
    if (soughtValue !== undefined) return own === words && ownValue === wordsOf(soughtValue);
    const at = own.indexOf(words);
    return ownValue === wordsOf(sought) || (at >= 0 && !/ (?:no|non|not|without)$/.test(own.slice(0, at)));
  });
}

/** With a space on each side of each word. */
function wordsOf(text: string): string {
  return ` ${
    text
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join(' ') ?? text
  } `;
}
