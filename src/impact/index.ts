export { checkImpact } from './check';
export { rememberMeaning } from './meaning/meaning';
export { whatIf, type Supposition } from './what-if';
