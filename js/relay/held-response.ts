import type { FrameSource } from "./frame-source.js";

/** The response to `source`, once its first bytes have shown whether it is a stream, a whole body or an error. */
export function heldResponse(source: FrameSource, isStream: boolean): Promise<Response> {
  return new Promise((resolve, reject) => {
    function respond(first: Uint8Array<ArrayBuffer>): void {
      const head = source.head();
      if (!isStream || head.status !== 200) {
        resolve(new Response(first, head));
        if (head.status !== 200) source.finish();
        return;
      }
      const body = new ReadableStream<Uint8Array>(
        {
          start(controller) {
            controller.enqueue(first);
            source.start(controller);
          },
          pull: () => source.pull(),
          cancel: () => source.cancel(),
        },
        { highWaterMark: 0 },
      );
      resolve(new Response(body, head));
    }

    source.start({ desiredSize: 0, enqueue: respond, close() {}, error: reject });
    source.pull();
  });
}
