/** Indexing makes many short-lived objects; with room for them, few are copied. The index itself gets little slack. */
export const NODE_FLAGS = ['--max-semi-space-size=32', '--heap-growing-percent=30'];
