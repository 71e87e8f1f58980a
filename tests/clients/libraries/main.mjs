// node main.mjs NAME '{"url", "key", "questions"}' prints the last answer that a library gets.
// NAME.mjs has `open({ url, key })`, which gives `ask(text, png)`. That runs tools until there is an answer.
import { readFileSync } from "node:fs";

const [name, json] = process.argv.slice(2);
const { questions, ...gateway } = JSON.parse(json);
const ask = (await import(`./${name}.mjs`)).open(gateway);
try {
  let answer;
  for (const { text, image } of questions) answer = await ask(text, image && readFileSync(image, "base64"));
  console.log(answer);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
