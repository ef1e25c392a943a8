import {
  ElCheckbox,
  ElDatePicker,
  ElFormItem,
  ElOption,
  ElRadio,
  ElRadioGroup,
  ElSelect,
  ElSelectV2,
  ElSwitch,
} from 'element-plus';
import 'element-plus/dist/index.css';
import { show } from './vue.js';

const options = (list) => `<el-option v-for="name in ${list}" :label="name" :value="name" />`;

show(
  `<el-form-item label="Country"><el-select v-model="model.country">${options('COUNTRIES')}</el-select></el-form-item>
  <el-form-item label="Skills"><el-select v-model="model.skills" multiple filterable>${options('SKILLS')}</el-select></el-form-item>
  <el-form-item label="Room"><el-select-v2 v-model="model.room" filterable :options="pairs(ROOMS)" /></el-form-item>
  <el-form-item label="Start"><el-date-picker v-model="model.start" format="DD/MM/YYYY" value-format="YYYY-MM-DD" /></el-form-item>
  <el-form-item label="Stay"><el-date-picker :model-value="model.stay && [model.stay, model.departure]" @update:model-value="[model.stay, model.departure] = $event" type="daterange" start-placeholder="Stay" end-placeholder="Departure" format="DD/MM/YYYY" value-format="YYYY-MM-DD" /></el-form-item>
  <div class="date-range"><el-date-picker v-for="end in ['from', 'until']" v-model="model[end]" :placeholder="end" value-format="YYYY-MM-DD" /></div>
  <el-form-item label="Plan"><el-radio-group v-model="model.plan"><el-radio value="free">Free</el-radio><el-radio value="pro">Pro</el-radio></el-radio-group></el-form-item>
  <el-form-item label="Alerts"><el-switch v-model="model.alerts" /></el-form-item>
  <el-checkbox v-model="model.terms">Terms</el-checkbox>`,
  {
    country: 'Canada',
    skills: ['Go'],
    room: '',
    start: '',
    stay: '',
    departure: '',
    from: '',
    until: '',
    plan: 'free',
    alerts: false,
    terms: false,
  },
  {
    components: {
      ElCheckbox,
      ElDatePicker,
      ElFormItem,
      ElOption,
      ElRadio,
      ElRadioGroup,
      ElSelect,
      ElSelectV2,
      ElSwitch,
    },
  },
);
