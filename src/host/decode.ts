/** Windows-1252 from 0x80 to 0x9F. Some versions of Node decode that encoding as Latin-1, so it is done here. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ';
const SAMPLE_BYTES = 512;

/** Text as an editor would show it, with no byte-order mark. `partial` bytes may end inside a character. */
export function decodeText(bytes: Uint8Array, partial = false): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const order = utf16Order(buffer);
  if (order) {
    const whole = buffer.subarray(0, buffer.length & ~1);
    return (order === 'big' ? Buffer.from(whole).swap16() : whole).toString('utf16le').replace(/^\uFEFF/, '');
  }
  const text = buffer.toString('utf8');
  const marked = text.startsWith('\uFEFF');
  if (marked || !text.includes('\uFFFD') || isUtf8(buffer, partial)) return marked ? text.slice(1) : text;
  return buffer.toString('latin1').replace(/[\x80-\x9F]/g, (byte) => WINDOWS_1252.charAt(byte.charCodeAt(0) - 0x80));
}

function utf16Order(bytes: Buffer): 'little' | 'big' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'little';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'big';
  // Without a mark, code in UTF-16 shows by the zero in most of its pairs.
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  if (!sample.includes(0)) return undefined;
  const zerosAt = (parity: number): number => sample.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  if (zerosAt(1) > sample.length / 4) return 'little';
  return zerosAt(0) > sample.length / 4 ? 'big' : undefined;
}

function isUtf8(bytes: Buffer, partial: boolean): boolean {
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(bytes, { stream: partial });
    return true;
  } catch {
    return false;
  }
}
