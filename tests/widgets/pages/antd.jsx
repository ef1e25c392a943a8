import { Checkbox, DatePicker, Form, Input, InputNumber, Radio, Select, Switch } from 'antd';
import { show } from './react.jsx';
import { COUNTRIES, pairs, ROOMS, SKILLS, state } from './shared.js';

const FIELDS = {
  Country: <Select showSearch options={pairs(COUNTRIES)} />,
  Room: <Select options={pairs(ROOMS)} />,
  Skills: <Select mode="multiple" options={pairs(SKILLS)} />,
  Start: <DatePicker format="DD.MM.YYYY" />,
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
