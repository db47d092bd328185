const SECRET_OPTION =
  /((?:password|passwd|passphrase|secret|token|credential|(?:api|access|master|private|account)[_.]?key)\w*['"`]?\s*(?:=>|=|\s)\s*)'(?:[^'\\]|\\.|'')*'/gi;
const URL_PASSWORD = /(:\/\/[^\s/:@'"]*:)[^\s/'"]+@/g;
const INLINE_SECRET = /([?&;\s'](?:password|pwd|sig|x-amz-signature|aws_secret_access_key)=)[^\s&;'"]+/gi;

/** Blanks the credentials that people write into SQL and URLs. The SQL still parses, and keeps its lineage. */
export function redactSql(sql: string): string {
  return sql
    .replace(SECRET_OPTION, "$1'***'")
    .replace(URL_PASSWORD, '$1***@')
    .replace(/'(?:[^'\\]|\\.)*'/g, (literal) => literal.replace(INLINE_SECRET, '$1***'));
}

/** A storage URL without the password or signature that may come with it. */
export function redactLocation(location: string): string {
  return location.replace(URL_PASSWORD, '$1***@').replace(/\?.*$/s, '');
}

/** Removes known secrets from a message, since a server or driver may repeat what it was sent. */
export function withoutSecrets(message: string, secrets: readonly (string | undefined)[]): string {
  return secrets.reduce<string>((text, secret) => (secret ? text.replaceAll(secret, '***') : text), message);
}
