/** Comments and quoted names are matched too, so that a quote inside one opens no string. */
const PIECE = /--.*|\/\*[^]*?\*\/|"[^"]*"|'[^'\\]*(?:(?:\\[^]|'')[^'\\]*)*'/g;
const SECRET_NAME =
  '(?:password|passwd|passphrase|secret|token|credential|(?:api|access|master|private|account)[_.]?key)\\w*';
const BEFORE_SECRET = new RegExp(`${SECRET_NAME}(?:['"\`]?\\s*=>?\\s*|\\s+)$`, 'i');
const URL_PASSWORD = /(:\/\/[^\s/:@'"]*:)[^\s/'"]+@/g;
const INLINE_SECRET = /([?&;\s'](?:password|pwd|sig|x-amz-signature|aws_secret_access_key)=)[^\s&;'"\\]+/gi;

/** Blanks the credentials that people write into SQL. Only strings and comments change, so the lineage does not. */
export function redactSql(sql: string): string {
  return sql.replace(PIECE, (piece, offset: number) => {
    if (piece.startsWith('"')) return piece;
    if (piece.startsWith("'") && BEFORE_SECRET.test(sql.slice(Math.max(0, offset - 60), offset))) return "'***'";
    return piece.replace(URL_PASSWORD, '$1***@').replace(INLINE_SECRET, '$1***');
  });
}

/** A storage URL without the password or signature that may come with it. */
export function redactLocation(location: string): string {
  return location.replace(URL_PASSWORD, '$1***@').replace(/\?.*$/s, '');
}

/** Removes known secrets from a message, since a server or driver may repeat what it was sent. */
export function withoutSecrets(message: string, secrets: readonly (string | undefined)[]): string {
  return secrets.reduce<string>((text, secret) => (secret ? text.replaceAll(secret, '***') : text), message);
}
