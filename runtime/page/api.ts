// Everything that Node can call in a page. Arguments and results are JSON; elements travel as ids.
import { idOf } from './dom/handles.ts';
import { asksForPassword, asksToSignIn, invalidFields, pageMessages } from './dom/messages.ts';
import { readBackApi } from './explore/read-back.ts';
import { survey } from './explore/survey.ts';
import { fieldsApi } from './fields/api.ts';
import { glance } from './glance.ts';
import { homeApi } from './home.ts';
import { modelApi } from './model/api.ts';
import { overviewApi } from './overview.ts';
import { pointerApi } from './pointer.ts';
import { recordApi } from './record/api.ts';
import { targetsApi } from './targets/api.ts';
import { bannersApi } from './targets/banners.ts';
import { standingOf } from './targets/namesakes.ts';
import { leftoverSearch } from './targets/searches.ts';
import { sheetsApi } from './targets/sheets.ts';
import { awaitsWorker, beginAction, calm, isParsed, nextChange, nextFrame, waitUntil } from './watch.ts';

export const pageApi = {
  idOf,
  awaitsWorker,
  beginAction,
  calm,
  nextChange,
  nextFrame,
  parsed: (ms: number): Promise<boolean | undefined> => waitUntil(isParsed, ms),
  asksForPassword,
  asksToSignIn,
  ...overviewApi,
  invalidFields,
  pageMessages,
  glance,
  ...homeApi,
  ...pointerApi,
  ...fieldsApi,
  ...targetsApi,
  ...sheetsApi,
  standingOf,
  leftoverSearch,
  ...bannersApi,
  ...modelApi,
  ...recordApi,
  survey,
  ...readBackApi,
};

export type PageApi = typeof pageApi;
