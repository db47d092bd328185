export type { Context, FileUris } from './context';
export type { Diagnostic } from './diagnostics';
export type { OutlineItem } from './outline';
export { Service, type ServiceOptions } from './service';
export { UserError } from './user-error';
export { mergeDoctorReports } from './reports/doctor-merge';
