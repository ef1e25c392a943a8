// Runs before each test file. Files share their libraries, but none of our modules, settings or mocks.
import { vi } from 'vitest';

vi.resetModules();
vi.unstubAllEnvs();
vi.restoreAllMocks();
