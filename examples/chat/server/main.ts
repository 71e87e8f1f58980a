// Starts the chat: npm run chat
import { createModel } from "llmweave";
import { createAgent } from "./agent.js";
import { buildAssets } from "./assets.js";
import { type Config, readConfig } from "./config.js";
import { listen } from "./http.js";
import { createRoutes } from "./routes.js";
import { Store } from "./store.js";

async function start(config: Config): Promise<void> {
  const { modelName: name } = config.model;
  const model = createModel(config.model);
  const store = new Store(config.database);
  const about = { name, isScripted: config.isScripted };
  const routes = createRoutes(createAgent(model, store), about, store, await buildAssets());
  console.log(`Chat with ${name} at ${await listen(routes, config.port)}`);
}

try {
  await start(readConfig(process.env));
} catch (error) {
  console.error(`The chat cannot start. ${error instanceof Error ? error.message : error}`);
  process.exit(1);
}
