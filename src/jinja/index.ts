export { callSites } from './call-sites';
export { fromJson, toJson } from './convert';
export { argumentsOf, hostFunction, hostObject } from './host';
export { pythonModules } from './library/modules';
export { datetimeValue } from './library/datetime';
export { dumpJson } from './library/json';
export { equals, isTrue, iterate } from './python/protocol';
export { toRepr, toText } from './python/print';
export { callMacro, evaluate, render } from './render';
export { macroValue } from './run/macro';
export { parseTemplate } from './syntax/template';
export type * from './types';
export { unknownIn } from './unknown';
export {
  float,
  HostFunction,
  HostObject,
  isList,
  NO_KEYWORDS,
  TemplateError,
  tuple,
  Undefined,
  Unknown,
} from './value';
export type { Call, Dict, Implementation, Keywords, Value } from './value';
