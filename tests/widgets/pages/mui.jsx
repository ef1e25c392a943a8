import { Autocomplete, Checkbox, FormControlLabel, MenuItem, Slider, Stack, Switch, TextField } from '@mui/material';
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
import { DatePicker } from '@mui/x-date-pickers/DatePicker';
import { LocalizationProvider } from '@mui/x-date-pickers/LocalizationProvider';
import { show, useSent } from './react.jsx';
import { COUNTRIES, SKILLS } from './shared.js';

const items = (labels) =>
  labels.map((label) => (
    <MenuItem key={label} value={label}>
      {label}
    </MenuItem>
  ));
const input = (label) => (props) => <TextField {...props} label={label} />;

show(() => {
  const [name, setName] = useSent('name', '');
  const [country, setCountry] = useSent('country', '');
  const [skills, setSkills] = useSent('skills', ['Go']);
  const [home, setHome] = useSent('home', 'Canada');
  const [visited, setVisited] = useSent('visited', ['Belarus']);
  const [start, setStart] = useSent('start', null, (date) => date?.format('YYYY-MM-DD'));
  const [terms, setTerms] = useSent('terms', false);
  const [alerts, setAlerts] = useSent('alerts', true);
  const [volume, setVolume] = useSent('volume', 10);
  return (
    <Stack spacing={2}>
      <TextField label="Name" required value={name} onChange={(event) => setName(event.target.value)} />
      <TextField
        select
        label="Country"
        helperText="Where you work"
        value={country}
        onChange={(event) => setCountry(event.target.value)}
      >
        {items(COUNTRIES)}
      </TextField>
      <TextField
        select
        label="Skills"
        slotProps={{ select: { multiple: true } }}
        value={skills}
        onChange={(event) => setSkills(event.target.value)}
      >
        {items(SKILLS)}
      </TextField>
      <Autocomplete
        options={COUNTRIES}
        value={home}
        onChange={(_, value) => setHome(value)}
        renderInput={input('Home')}
      />
      <Autocomplete
        multiple
        options={COUNTRIES}
        value={visited}
        onChange={(_, value) => setVisited(value)}
        renderInput={input('Visited')}
      />
      <LocalizationProvider dateAdapter={AdapterDayjs}>
        <DatePicker label="Start" value={start} onChange={setStart} />
      </LocalizationProvider>
      <FormControlLabel label="Terms" control={<Checkbox checked={terms} onChange={(_, on) => setTerms(on)} />} />
      <FormControlLabel label="Alerts" control={<Switch checked={alerts} onChange={(_, on) => setAlerts(on)} />} />
      <Slider aria-label="Volume" value={volume} onChange={(_, value) => setVolume(value)} />
    </Stack>
  );
});
