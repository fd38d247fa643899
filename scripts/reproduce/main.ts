/** `npm run reproduce -- DATA_FOLDER [--only synchrony,lsdn]` rewrites the figures and tables of docs/papers.md. */

import { createPool } from "linkcast";
import { wanted } from "../data.js";
import { reproduceLsdn } from "./lsdn.js";
import { reproduceSynchrony } from "./synchrony.js";

const pool = createPool();
if (wanted("synchrony")) await reproduceSynchrony(pool);
if (wanted("lsdn")) await reproduceLsdn(pool);
pool.dispose();
