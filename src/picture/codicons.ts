import arrowDown from '@vscode/codicons/src/icons/arrow-down.svg?raw';
import arrowLeft from '@vscode/codicons/src/icons/arrow-left.svg?raw';
import arrowRight from '@vscode/codicons/src/icons/arrow-right.svg?raw';
import arrowSmallRight from '@vscode/codicons/src/icons/arrow-small-right.svg?raw';
import arrowSwap from '@vscode/codicons/src/icons/arrow-swap.svg?raw';
import beaker from '@vscode/codicons/src/icons/beaker.svg?raw';
import broadcast from '@vscode/codicons/src/icons/broadcast.svg?raw';
import browser from '@vscode/codicons/src/icons/browser.svg?raw';
import check from '@vscode/codicons/src/icons/check.svg?raw';
import chevronDown from '@vscode/codicons/src/icons/chevron-down.svg?raw';
import chevronRight from '@vscode/codicons/src/icons/chevron-right.svg?raw';
import chevronUp from '@vscode/codicons/src/icons/chevron-up.svg?raw';
import circleSlash from '@vscode/codicons/src/icons/circle-slash.svg?raw';
import circleSmallFilled from '@vscode/codicons/src/icons/circle-small-filled.svg?raw';
import close from '@vscode/codicons/src/icons/close.svg?raw';
import cloud from '@vscode/codicons/src/icons/cloud.svg?raw';
import cloudDownload from '@vscode/codicons/src/icons/cloud-download.svg?raw';
import code from '@vscode/codicons/src/icons/code.svg?raw';
import collapseAll from '@vscode/codicons/src/icons/collapse-all.svg?raw';
import copy from '@vscode/codicons/src/icons/copy.svg?raw';
import dashboard from '@vscode/codicons/src/icons/dashboard.svg?raw';
import database from '@vscode/codicons/src/icons/database.svg?raw';
import debugStepInto from '@vscode/codicons/src/icons/debug-step-into.svg?raw';
import desktopDownload from '@vscode/codicons/src/icons/desktop-download.svg?raw';
import diff from '@vscode/codicons/src/icons/diff.svg?raw';
import edit from '@vscode/codicons/src/icons/edit.svg?raw';
import error from '@vscode/codicons/src/icons/error.svg?raw';
import expandAll from '@vscode/codicons/src/icons/expand-all.svg?raw';
import eye from '@vscode/codicons/src/icons/eye.svg?raw';
import file from '@vscode/codicons/src/icons/file.svg?raw';
import fileCode from '@vscode/codicons/src/icons/file-code.svg?raw';
import filter from '@vscode/codicons/src/icons/filter.svg?raw';
import folder from '@vscode/codicons/src/icons/folder.svg?raw';
import folderLibrary from '@vscode/codicons/src/icons/folder-library.svg?raw';
import gear from '@vscode/codicons/src/icons/gear.svg?raw';
import gitBranch from '@vscode/codicons/src/icons/git-branch.svg?raw';
import globe from '@vscode/codicons/src/icons/globe.svg?raw';
import graph from '@vscode/codicons/src/icons/graph.svg?raw';
import graphLine from '@vscode/codicons/src/icons/graph-line.svg?raw';
import history from '@vscode/codicons/src/icons/history.svg?raw';
import info from '@vscode/codicons/src/icons/info.svg?raw';
import layers from '@vscode/codicons/src/icons/layers.svg?raw';
import listFlat from '@vscode/codicons/src/icons/list-flat.svg?raw';
import location from '@vscode/codicons/src/icons/location.svg?raw';
import lock from '@vscode/codicons/src/icons/lock.svg?raw';
import notebook from '@vscode/codicons/src/icons/notebook.svg?raw';
import output from '@vscode/codicons/src/icons/output.svg?raw';
import packageIcon from '@vscode/codicons/src/icons/package.svg?raw';
import pin from '@vscode/codicons/src/icons/pin.svg?raw';
import pinned from '@vscode/codicons/src/icons/pinned.svg?raw';
import playCircle from '@vscode/codicons/src/icons/play-circle.svg?raw';
import plug from '@vscode/codicons/src/icons/plug.svg?raw';
import question from '@vscode/codicons/src/icons/question.svg?raw';
import screenFull from '@vscode/codicons/src/icons/screen-full.svg?raw';
import search from '@vscode/codicons/src/icons/search.svg?raw';
import serverProcess from '@vscode/codicons/src/icons/server-process.svg?raw';
import settings from '@vscode/codicons/src/icons/settings.svg?raw';
import sparkle from '@vscode/codicons/src/icons/sparkle.svg?raw';
import symbolArray from '@vscode/codicons/src/icons/symbol-array.svg?raw';
import symbolMethod from '@vscode/codicons/src/icons/symbol-method.svg?raw';
import symbolNamespace from '@vscode/codicons/src/icons/symbol-namespace.svg?raw';
import symbolNumeric from '@vscode/codicons/src/icons/symbol-numeric.svg?raw';
import symbolStructure from '@vscode/codicons/src/icons/symbol-structure.svg?raw';
import table from '@vscode/codicons/src/icons/table.svg?raw';
import tag from '@vscode/codicons/src/icons/tag.svg?raw';
import target from '@vscode/codicons/src/icons/target.svg?raw';
import telescope from '@vscode/codicons/src/icons/telescope.svg?raw';
import trash from '@vscode/codicons/src/icons/trash.svg?raw';
import typeHierarchy from '@vscode/codicons/src/icons/type-hierarchy.svg?raw';
import warning from '@vscode/codicons/src/icons/warning.svg?raw';
import watch from '@vscode/codicons/src/icons/watch.svg?raw';
import zoomIn from '@vscode/codicons/src/icons/zoom-in.svg?raw';
import zoomOut from '@vscode/codicons/src/icons/zoom-out.svg?raw';

/** The codicons in use, as SVG text, so that the panel and its exports need no font. */
export const CODICONS = {
  'arrow-down': arrowDown,
  'arrow-left': arrowLeft,
  'arrow-right': arrowRight,
  'arrow-small-right': arrowSmallRight,
  'arrow-swap': arrowSwap,
  beaker,
  broadcast,
  browser,
  check,
  'chevron-down': chevronDown,
  'chevron-right': chevronRight,
  'chevron-up': chevronUp,
  'circle-slash': circleSlash,
  'circle-small-filled': circleSmallFilled,
  close,
  cloud,
  'cloud-download': cloudDownload,
  code,
  'collapse-all': collapseAll,
  copy,
  dashboard,
  database,
  'debug-step-into': debugStepInto,
  'desktop-download': desktopDownload,
  diff,
  edit,
  error,
  'expand-all': expandAll,
  eye,
  file,
  'file-code': fileCode,
  filter,
  folder,
  'folder-library': folderLibrary,
  gear,
  'git-branch': gitBranch,
  globe,
  graph,
  'graph-line': graphLine,
  history,
  info,
  layers,
  'list-flat': listFlat,
  location,
  lock,
  notebook,
  output,
  package: packageIcon,
  pin,
  pinned,
  'play-circle': playCircle,
  plug,
  question,
  'screen-full': screenFull,
  search,
  'server-process': serverProcess,
  settings,
  sparkle,
  'symbol-array': symbolArray,
  'symbol-method': symbolMethod,
  'symbol-namespace': symbolNamespace,
  'symbol-numeric': symbolNumeric,
  'symbol-structure': symbolStructure,
  table,
  tag,
  target,
  telescope,
  trash,
  'type-hierarchy': typeHierarchy,
  warning,
  watch,
  'zoom-in': zoomIn,
  'zoom-out': zoomOut,
};
