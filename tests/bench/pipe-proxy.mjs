// The least that a gateway can cost: it pipes bytes to the URL in its argument, and back.
import { createServer, request } from "node:http";

const server = createServer((incoming, outgoing) => {
  const { method, headers } = incoming;
  const onward = request(process.argv[2], { method, headers }, (answer) =>
    answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
  );
  incoming.pipe(onward);
});
server.keepAliveTimeout = 0;
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
