import { ProgressLocation, window } from 'vscode';
import type { Command } from '../app';
import { DOCTOR_URI } from '../views/doctor-report';

export const doctor: Command = {
  id: 'headwater.doctor',
  async run({ editors }) {
    await window.withProgress({ location: ProgressLocation.Window, title: 'Headwater: checking the project' }, () =>
      window.showTextDocument(DOCTOR_URI, { viewColumn: editors.current?.viewColumn, preview: false }),
    );
  },
};
