import { md5 } from 'js-md5';

export function md5Hex(text: string): string {
  try {
    return md5(text);
  } catch {
    // The library prefers the platform's MD5, which a FIPS build refuses.
    return md5.hex(text);
  }
}
