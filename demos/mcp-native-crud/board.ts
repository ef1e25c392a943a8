// The task manager's state, and all that can be done to it.
import { signal, textField } from 'webmcp-learner/native';

export const PRIORITIES = ['low', 'medium', 'high'] as const;
export const FILTERS = ['All', 'Active', 'Done'] as const;

export type Priority = (typeof PRIORITIES)[number];

export interface Task {
  readonly id: number;
  readonly title: string;
  readonly priority: Priority;
  readonly done: boolean;
  /** Added here, and not changed since. */
  readonly isNew?: boolean;
}

/** The open form. Without an `id`, it makes a new task. */
export interface Draft {
  readonly id?: number;
  readonly priority: Priority;
  readonly error?: string;
}

const SAMPLES = [
  'Sketch the onboarding screens',
  'Rotate the signing keys',
  'Triage new bug reports',
  'Plan the next release',
];

export const sampleTasks = (count: number): Task[] =>
  Array.from({ length: count }, (_, index) => ({
    id: index + 1,
    title: SAMPLES[index] ?? `Backlog item ${index + 1}`,
    priority: PRIORITIES[(index + 1) % PRIORITIES.length] as Priority,
    done: index === 0,
  }));

export class Board {
  readonly tasks = signal<readonly Task[]>([]);
  readonly filter = signal<(typeof FILTERS)[number]>('All');
  readonly draft = signal<Draft | undefined>(undefined);
  readonly status = signal('Ready');
  readonly title = textField();
  private lastId: number;

  constructor(tasks: Task[]) {
    this.tasks.set(tasks);
    this.lastId = tasks.length;
  }

  get shown(): readonly Task[] {
    const filter = this.filter.value;
    return filter === 'All' ? this.tasks.value : this.tasks.value.filter(({ done }) => done === (filter === 'Done'));
  }

  open(task?: Task): void {
    this.title.set(task?.title ?? '');
    this.draft.set({ id: task?.id, priority: task?.priority ?? 'medium' });
  }

  save(draft: Draft): void {
    const title = this.title.value.trim();
    if (!title) {
      this.draft.set({ ...draft, error: 'Enter a title' });
      this.status.set('Not saved: a task needs a title');
      return;
    }
    const { id, priority } = draft;
    if (id === undefined) {
      this.tasks.set([{ id: ++this.lastId, title, priority, done: false, isNew: true }, ...this.tasks.peek()]);
      if (this.filter.peek() === 'Done') this.filter.set('All');
    } else this.change(id, { title, priority });
    this.draft.set(undefined);
    this.status.set(`Task ${id === undefined ? 'created' : 'updated'}: ${title}`);
  }

  setDone(task: Task, done: boolean): void {
    this.change(task.id, { done });
    this.status.set(`Task ${done ? 'completed' : 'reopened'}: ${task.title}`);
  }

  remove(task: Task): void {
    this.tasks.set(this.tasks.peek().filter(({ id }) => id !== task.id));
    if (this.draft.peek()?.id === task.id) this.draft.set(undefined);
    this.status.set(`Task deleted: ${task.title}`);
  }

  private change(id: number, changes: Partial<Task>): void {
    this.tasks.set(this.tasks.peek().map((task) => (task.id === id ? { ...task, ...changes, isNew: false } : task)));
  }
}
