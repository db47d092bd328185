import { expect, test } from 'vitest';
import { checkText } from '../../src/cli/text/check-text';
import { reportOf } from '../impact/check';

const views = (select: string) =>
  Array.from({ length: 30 }, (_, at) => `--- v${at}.sql\ncreate view v${at} as ${select} from base`).join('\n');
const BASE = '--- base.sql\ncreate view base as select a, b from t';

test('a long list of changed rows is cut short, and says so', () => {
  const text = checkText(reportOf(`${BASE}\n${views('select a')}`, `${BASE} where a > 0`));
  expect(text.match(/may have other rows/g)).toHaveLength(20);
  expect(text).toContain('and 10 more');
});

test('every break is listed', () => {
  const text = checkText(reportOf(`${BASE}\n${views('select b')}`, BASE.replace(', b', '')));
  expect(text.match(/There is no column b/g)).toHaveLength(30);
});
