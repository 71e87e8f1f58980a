export { createChat } from "./create-chat.js";
export type {
  Chat,
  ChatContext,
  ChatOptions,
  ChatSnapshot,
  ChatStatus,
  PartialCall,
  WaitingCall,
} from "./types.js";
