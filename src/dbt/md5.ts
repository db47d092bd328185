import { md5 } from '@noble/hashes/legacy';
import { bytesToHex } from '@noble/hashes/utils';

export function md5Hex(text: string): string {
  return bytesToHex(md5(text));
}
