import type { AssetId } from '../../model/asset';
import type { Change } from '../../protocol/impact';
import type { Drift } from '../drift';
import type { Profile } from './profile';

/** An asset in the baseline; as edited, were nothing upstream changed; and as it now is. */
export interface Comparison {
  readonly asset: AssetId;
  readonly before: Profile;
  readonly edited: Profile;
  readonly after: Profile;
  readonly changes: Change[];
  readonly drift: Drift;
}
