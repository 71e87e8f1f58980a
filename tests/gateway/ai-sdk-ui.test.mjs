import * as ai from "ai";
import { testChatClass } from "./ai-sdk-ui-cases.mjs";

testChatClass(ai);
