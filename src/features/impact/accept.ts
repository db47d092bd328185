import type { AcceptParams, FileText } from '../../protocol';
import { CONFIG_FILES } from '../../workspace';
import { appendToConfig } from '../../workspace/config/append';
import type { Context } from '../context';

/** headwater.yml as it is with this break accepted. */
export function acceptBreak(context: Context, { asset, column, consumers, reason = '' }: AcceptParams): FileText {
  const { workspace } = context;
  const path = CONFIG_FILES.find((file) => workspace.text(file) !== undefined) ?? CONFIG_FILES[0];
  return {
    uri: context.uriOf(path),
    text: appendToConfig(workspace.text(path), 'accepted', { asset, column, consumers, reason }),
  };
}
