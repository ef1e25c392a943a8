import { Checkbox, DatePicker, Form, Input, InputNumber, Radio, Select, Switch } from 'antd';
import { show } from './react.jsx';
import { COUNTRIES, pairs, ROOMS, SKILLS, state } from './shared.js';

const FIELDS = {
  Country: <Select showSearch options={pairs(COUNTRIES)} />,
  Room: <Select options={pairs(ROOMS)} />,
  Skills: <Select mode="multiple" options={pairs(SKILLS)} />,
  Start: <DatePicker format="DD.MM.YYYY" />,
  Stay: <DatePicker.RangePicker format="DD.MM.YYYY" placeholder={['Arrival', 'Departure']} />,
  Shift: <DatePicker.RangePicker showTime format="YYYY-MM-DD HH:mm" placeholder={['Begins', 'Ends']} />,
  Price: <InputNumber precision={2} />,
  Plan: <Radio.Group optionType="button" options={['Free', 'Pro']} />,
  Days: <Checkbox.Group options={['Mon', 'Tue', 'Wed']} />,
  Alerts: <Switch />,
  Code: <Input.OTP />,
};

show(() => {
  const [form] = Form.useForm();
  for (const label of Object.keys(FIELDS))
    state[label.toLowerCase()] = () => form.getFieldValue(label)?.format?.('YYYY-MM-DD') ?? form.getFieldValue(label);
  const endOf = (label, at, format) => () => form.getFieldValue(label)?.[at].format(format);
  Object.assign(state, { stay: endOf('Stay', 0, 'YYYY-MM-DD'), departure: endOf('Stay', 1, 'YYYY-MM-DD') });
  Object.assign(state, { shift: endOf('Shift', 0, 'YYYY-MM-DD HH:mm'), ends: endOf('Shift', 1, 'YYYY-MM-DD HH:mm') });
  return (
    <Form form={form} component={false} initialValues={{ Skills: ['Go'], Country: 'Canada' }}>
      {Object.entries(FIELDS).map(([label, field]) => (
        <Form.Item key={label} label={label} name={label}>
          {field}
        </Form.Item>
      ))}
    </Form>
  );
});
