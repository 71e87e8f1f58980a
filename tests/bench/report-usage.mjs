// Loaded into a server's process, so that the benchmark can ask what it has used.
process.on("message", () => {
  const { user, system } = process.cpuUsage();
  process.send({ cpuMs: (user + system) / 1000, bytes: process.memoryUsage.rss() });
});
process.on("disconnect", () => process.exit());
