import { elementOf } from '../dom/handles.ts';
import { calendarApi } from './calendar.ts';
import { choosingApi } from './choosing.ts';
import { closedRootsApi } from './closed-roots.ts';
import { describeField, type FieldInfo, formFields } from './describe.ts';
import { filesApi } from './files.ts';
import { fillRun } from './fill.ts';
import { differences } from './proof.ts';
import { stepsApi } from './steps.ts';

export const fieldsApi = {
  describeField: (id: number): FieldInfo | undefined => describeField(elementOf(id)),
  formFields: (scopeId?: number): FieldInfo[] => formFields(scopeId ? elementOf(scopeId) : undefined),
  fillRun,
  differences,
  ...stepsApi,
  ...filesApi,
  ...closedRootsApi,
  ...choosingApi,
  ...calendarApi,
};
