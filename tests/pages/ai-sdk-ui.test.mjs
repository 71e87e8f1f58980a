// The cases that tests/gateway runs with the AI SDK's last release for Node 20, here with its newest.
import * as ai from "ai";
import { testChatClass } from "../gateway/ai-sdk-ui-cases.mjs";

testChatClass(ai);
