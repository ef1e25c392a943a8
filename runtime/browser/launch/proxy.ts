import { refusal } from '../../base/failure.ts';

const variable = (name: string): string | undefined => process.env[name] || process.env[name.toLowerCase()];

function proxyNamedBy(name: string): URL | undefined {
  const text = variable(name)?.trim();
  if (!text) return undefined;
  const spelled = text.includes('://') ? text : `http://${text}`;
  if (!URL.canParse(spelled)) throw refusal(`${name} must be an address such as http://proxy.example:3128.`);
  return new URL(spelled);
}

/** The proxy for each scheme, from the variables that command-line programs share. */
export function proxies(): Array<{ scheme: string; proxy: URL }> {
  return ['http', 'https'].flatMap((scheme) => {
    const proxy = proxyNamedBy(`${scheme.toUpperCase()}_PROXY`) ?? proxyNamedBy('ALL_PROXY');
    return proxy ? { scheme, proxy } : [];
  });
}

/** Chrome reads those variables itself only on some Linux desktops. Without them it follows the system's settings. */
export function proxyFlags(): string[] {
  const rules = proxies().map(({ scheme, proxy }) => {
    return `${scheme}=${proxy.protocol.replace('socks5h', 'socks5')}//${proxy.host}`;
  });
  if (!rules.length) return [];
  // In NO_PROXY a name covers its subdomains too.
  const direct = (variable('NO_PROXY')?.match(/[^\s,]+/g) ?? []).flatMap((host) => {
    const name = host.replace(/^\*?\./, '');
    return /^[\w.-]*[a-z][\w-]*(:\d+)?$/i.test(name) ? [name, `*.${name}`] : host;
  });
  return [`--proxy-server=${rules.join(';')}`, `--proxy-bypass-list=${direct.join(';')}`];
}
