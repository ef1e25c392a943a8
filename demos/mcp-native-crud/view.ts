import {
  type ButtonOptions,
  box,
  button,
  checkbox,
  dialog,
  type Element,
  list,
  text,
  theme,
} from 'webmcp-learner/native';
import { type Board, type Draft, FILTERS, PRIORITIES, type Priority, type Task } from './board.ts';

const SMALL_FONT = '13px Arial, Helvetica, sans-serif';
const PRIORITY_COLORS: Record<Priority, string> = { low: '#5eead4', medium: '#fcd34d', high: '#fda4af' };

const note = (content: string, color: string = theme.muted): Element =>
  text({ text: content, font: SMALL_FONT, color });

const quiet = (ariaLabel: string, ariaSelected?: boolean): ButtonOptions => ({
  paddingVertical: 6,
  paddingHorizontal: 12,
  backgroundColor: ariaSelected ? theme.border : undefined,
  color: ariaSelected ? theme.text : theme.muted,
  semantic: { ariaLabel, ariaSelected },
});

function header(board: Board): Element {
  const tasks = board.tasks.value;
  return box({ alignItems: 'center', justifyContent: 'space-between' }, [
    box({ flexDirection: 'column', gap: 2 }, [
      text({
        text: 'Task Manager',
        font: 'bold 26px Arial, Helvetica, sans-serif',
        color: theme.text,
        semantic: { tag: 'h1' },
      }),
      note(`${tasks.filter(({ done }) => done).length} of ${tasks.length} done`),
    ]),
    button('Add Task', () => board.open()),
  ]);
}

function filters(board: Board): Element {
  return box(
    { gap: 4 },
    FILTERS.map((name) =>
      button(name, () => board.filter.set(name), quiet(`Filter ${name}`, board.filter.value === name)),
    ),
  );
}

function form(board: Board, draft: Draft): Element {
  const save = (): void => board.save(draft);
  const cancel = (): void => board.draft.set(undefined);
  const error = board.title.value.trim() ? undefined : draft.error;
  const title = board.title.view('What needs doing?', {
    label: 'Title',
    autoFocus: true,
    semantic: { ariaRequired: true, ariaInvalid: error !== undefined, validationError: error },
    onKeyDown({ key }) {
      if (key === 'Enter') save();
      if (key === 'Escape') cancel();
    },
  });
  const choices = PRIORITIES.map((priority) =>
    button(
      priority,
      () => board.draft.set({ ...draft, priority }),
      quiet(`Priority ${priority}`, priority === draft.priority),
    ),
  );
  return dialog(
    draft.id === undefined ? 'New Task' : 'Edit Task',
    [
      box({ flexDirection: 'column', gap: 6 }, [
        note('Title'),
        title,
        error ? note(error, PRIORITY_COLORS.high) : undefined,
      ]),
      box({ alignItems: 'center', gap: 4 }, [box({ marginRight: 8 }, [note('Priority')]), ...choices]),
    ],
    [button('Cancel', cancel, quiet('Cancel')), button('Save', save)],
  );
}

// A task is never changed in place, so its row is built once, and the server skips rows that it has seen.
const rows = new WeakMap<Task, Element>();

function row(board: Board, task: Task): Element {
  const { id, title, priority, done } = task;
  const color = PRIORITY_COLORS[priority];
  const element = box(
    {
      key: id,
      scrollIntoView: task.isNew,
      alignItems: 'center',
      gap: 4,
      padding: 8,
      paddingLeft: 16,
      borderRadius: 10,
      backgroundColor: theme.surface,
      semantic: { tag: 'li', ariaLabel: title },
    },
    [
      checkbox(title, {
        flex: 1,
        checked: done,
        color: done ? theme.muted : theme.text,
        onChange: (checked) => board.setDone(task, checked),
      }),
      box(
        {
          paddingHorizontal: 10,
          paddingVertical: 2,
          marginHorizontal: 8,
          borderRadius: 11,
          backgroundColor: `${color}1f`,
        },
        [note(priority, color)],
      ),
      button('Edit', () => board.open(task), quiet(`Edit ${title}`)),
      button('Delete', () => board.remove(task), quiet(`Delete ${title}`)),
    ],
  );
  rows.set(task, element);
  return element;
}

export function view(board: Board): Element {
  const { shown } = board;
  const draft = board.draft.value;
  const status = board.status.value;
  const items = shown.map((task) => rows.get(task) ?? row(board, task));
  return box(
    {
      justifyContent: 'center',
      backgroundColor: theme.background,
      semantic: { tag: 'main', ariaLabel: 'Task Manager' },
    },
    [
      box({ width: '100%', maxWidth: 800, flexDirection: 'column', gap: 16, padding: 28 }, [
        header(board),
        filters(board),
        draft && form(board, draft),
        shown.length === 0 && note('No tasks here.'),
        list(items, { flex: 1, minHeight: 48, gap: 6, semantic: { ariaLabel: 'Tasks' } }),
        box({ semantic: { role: 'status', ariaLabel: status } }, [note(status, theme.text)]),
      ]),
    ],
  );
}
