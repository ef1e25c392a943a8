// One client's demonstrations.
import type { Deadline } from '../runtime/base/deadline.ts';
import { Failure, refusal } from '../runtime/base/failure.ts';
import { quote } from '../runtime/base/text.ts';
import type { Workspace } from '../runtime/browser/workspace.ts';
import { mergedSoFar } from './generation/so-far.ts';
import { infer } from './infer/infer.ts';
import { summaryOf } from './infer/summary.ts';
import { checkAppName } from './install/publish.ts';
import { operationName } from './names.ts';
import { Recorder } from './record/recorder.ts';
import { saveTrace } from './record/store.ts';
import type { Hints, Trace } from './record/trace.ts';

export interface Stop extends Pick<Hints, 'values' | 'returns'> {
  name: string;
  description?: string;
}

export function checkStartUrl(url: string): void {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw refusal(`"url" must be an http or https address, not ${quote(url)}.`);
}

export class LearningSession {
  private recording?: { app: string; recorder: Recorder };

  constructor(private readonly workspace: Workspace) {
    workspace.isRecording = () => this.recording !== undefined;
  }

  async start(app: string, url: string, deadline: Deadline): Promise<{ targetId: string }> {
    checkAppName(app);
    checkStartUrl(url);
    this.recording?.recorder.cancel();
    this.recording = undefined;
    const tab = await deadline.race(this.workspace.tab());
    const recorder = new Recorder(tab, url, (opened) => this.workspace.own(opened));
    await recorder.open(deadline).catch((error: unknown) => {
      recorder.cancel();
      throw error;
    });
    this.recording = { app, recorder };
    return { targetId: tab.targetId };
  }

  /** A demonstration that cannot be learned as it was described can be stopped again, with other hints. */
  async stop({ name, description, ...hints }: Stop, deadline: Deadline): Promise<Record<string, unknown>> {
    if (!this.recording) throw refusal('Nothing is being recorded. Call learn_start first.');
    const { app, recorder } = this.recording;
    const trace: Trace = await recorder.trace({ app, name: operationName(name), description, hints }, deadline);
    try {
      infer(trace);
    } catch (error) {
      const failure = Failure.from(error);
      if (!trace.steps.length) throw failure;
      throw refusal(`${failure.message} The recording goes on: call learn_stop again, or learn_start to begin again.`);
    }
    const path = await saveTrace(trace);
    recorder.cancel();
    this.recording = undefined;
    const { lesson, demonstrations, note } = await mergedSoFar({ path, trace });
    return { ...summaryOf(lesson), ...(demonstrations > 1 && { demonstrations }), note };
  }
}
