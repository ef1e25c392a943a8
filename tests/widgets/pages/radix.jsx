import * as Checkbox from '@radix-ui/react-checkbox';
import * as RadioGroup from '@radix-ui/react-radio-group';
import * as Select from '@radix-ui/react-select';
import * as Slider from '@radix-ui/react-slider';
import { show, useSent } from './react.jsx';
import { COUNTRIES } from './shared.js';

const box = { display: 'block', width: 20, height: 20, background: 'grey' };

show(() => {
  const [country, setCountry] = useSent('country', '');
  const [terms, setTerms] = useSent('terms', false);
  const [plan, setPlan] = useSent('plan', 'free');
  const [volume, setVolume] = useSent('volume', [10], ([value]) => value);
  return (
    <>
      <label htmlFor="country">Country</label>
      <Select.Root value={country} onValueChange={setCountry}>
        <Select.Trigger id="country">
          <Select.Value placeholder="Your country" />
        </Select.Trigger>
        <Select.Portal>
          <Select.Content style={{ background: 'white' }}>
            <Select.Viewport>
              {COUNTRIES.map((name) => (
                <Select.Item key={name} value={name}>
                  <Select.ItemText>{name}</Select.ItemText>
                </Select.Item>
              ))}
            </Select.Viewport>
          </Select.Content>
        </Select.Portal>
      </Select.Root>
      <Checkbox.Root id="terms" style={box} checked={terms} onCheckedChange={setTerms} />
      <label htmlFor="terms">Terms</label>
      <RadioGroup.Root aria-label="Plan" value={plan} onValueChange={setPlan}>
        {['Free', 'Pro'].map((name) => (
          <div key={name}>
            <RadioGroup.Item id={name} style={box} value={name.toLowerCase()} />
            <label htmlFor={name}>{name}</label>
          </div>
        ))}
      </RadioGroup.Root>
      <Slider.Root
        step={5}
        value={volume}
        onValueChange={setVolume}
        style={{ ...box, position: 'relative', width: 300 }}
      >
        <Slider.Thumb aria-label="Volume" style={box} />
      </Slider.Root>
    </>
  );
});
