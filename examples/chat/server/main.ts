// Starts the chat: npm run chat
import { buildAssets } from "./assets.js";
import { type Config, readConfig } from "./config.js";
import { listen } from "./http.js";
import { providerModel } from "./model.js";
import { createRoutes } from "./routes.js";
import { scriptedModel } from "./scripted-model.js";
import { Store } from "./store.js";

async function start({ provider, database, port }: Config): Promise<void> {
  const model = provider ? providerModel(provider) : scriptedModel();
  const routes = createRoutes(model, new Store(database), await buildAssets());
  console.log(`Chat with ${model.name} at ${await listen(routes, port)}`);
}

try {
  await start(readConfig(process.env));
} catch (error) {
  console.error(`The chat cannot start. ${error instanceof Error ? error.message : error}`);
  process.exit(1);
}
