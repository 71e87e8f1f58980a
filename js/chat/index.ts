export {
  type Chat,
  type ChatContext,
  type ChatOptions,
  type ChatSnapshot,
  type ChatStatus,
  createChat,
} from "./create-chat.js";
