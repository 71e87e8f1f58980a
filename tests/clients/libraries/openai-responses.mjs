import { OpenAI } from "openai";
import { READ_FILE, readFile } from "./tool.mjs";

export function open({ url, key }) {
  const { responses } = new OpenAI({ baseURL: `${url}/v1`, apiKey: key });
  const tools = [{ type: "function", ...READ_FILE }];
  const input = [];
  return async (text, png) => {
    const images = png ? [{ type: "input_image", image_url: `data:image/png;base64,${png}` }] : [];
    input.push({ role: "user", content: [{ type: "input_text", text }, ...images] });
    for (;;) {
      const response = await responses.stream({ model: "any", input, tools, store: false }).finalResponse();
      // The SDK leaves a failed response to its caller.
      if (response.error) throw response.error;
      input.push(...response.output);
      const calls = response.output.filter(({ type }) => type === "function_call");
      if (!calls.length) return response.output_text;
      for (const { call_id, arguments: args } of calls)
        input.push({ type: "function_call_output", call_id, output: readFile(JSON.parse(args)) });
    }
  };
}
