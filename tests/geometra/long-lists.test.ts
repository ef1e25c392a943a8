// Searches of a long list keep what they have read, so every kind of change has to reach them.
import { expect, test } from 'vitest';
import { useGeometra } from './support.ts';

const { must, mustFail, show, told } = useGeometra({});
const row = (at: number) => `<tr><td>Order ${at}<td><button onclick="tell('${at}')">Approve</button>`;
const ROWS = Array.from({ length: 300 }, (_, at) => row(at)).join('');

test.each([
  ['a text is edited', `orders.rows[9].cells[0].firstChild.data = 'Order 5'`],
  ['a cell is filled anew', `orders.rows[9].cells[0].innerHTML = '<b>Order 5</b>'`],
  ['a row is added', 'orders.rows[9].after(orders.rows[5].cloneNode(true))'],
  ['a label is given', `orders.rows[9].cells[0].ariaLabel = 'Order 5'`],
  [
    'every row is drawn again',
    `for (const { cells } of orders.rows) cells[0].textContent = cells[0].textContent.replace(/ 9$/, ' 5')`,
  ],
  [
    'the list is edited off the page',
    `const list = orders; list.remove(); await new Promise((resume) => setTimeout(resume));
     list.rows[9].cells[0].textContent = 'Order 5'; document.body.append(list)`,
  ],
])('a second record of one name is noticed after %s', async (_, change) => {
  await show(
    `<button id=edit>Edit</button><table id=orders>${ROWS}</table><script>edit.onclick = async () => { ${change}; edit.textContent = 'Edited' }</script>`,
  );
  await must('click', { name: 'Approve', itemText: 'Order 5' });
  await must('click', { name: 'Edit' });
  await must('wait_for', { name: 'Edited' });
  expect((await mustFail('click', { name: 'Approve', itemText: 'Order 5' })).candidates).toHaveLength(2);
  expect(told()).toEqual(['5']);
});
