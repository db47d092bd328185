import { Pool } from 'pg';

export const MARTS = 'analytics';

export const pool = new Pool();
