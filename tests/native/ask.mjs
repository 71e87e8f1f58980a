// Installs the C library, and builds and runs the examples against it.
import { execFile, execFileSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { join } from "node:path";

const root = join(import.meta.dirname, "../..");
const cmake = (...args) => execFileSync("cmake", args, { cwd: root, encoding: "utf8", stdio: "pipe" });

export function install(prefix) {
  cmake("-S", ".", "-B", "build/release", "-DCMAKE_INSTALL_LIBDIR=lib");
  cmake("--build", "build/release", "--parallel", String(availableParallelism()));
  cmake("--install", "build/release", "--prefix", prefix);
}

/** Links with the static library, under sanitizers. Returns the program's path. */
export const buildAsk = (prefix, folder) => buildExample("curl", "ask", prefix, folder);

export function buildExample(example, program, prefix, folder) {
  const flags = "-Wall -Wextra -Werror -fsanitize=address,undefined -fno-sanitize-recover=all";
  cmake(
    "-S",
    `examples/${example}`,
    "-B",
    folder,
    `-DCMAKE_PREFIX_PATH=${prefix}`,
    `-DCMAKE_C_FLAGS=${flags}`,
  );
  cmake("--build", folder);
  return join(folder, program);
}

/** The program gets no variable but these: no proxy, no key and no path for the loader. */
export function runAsk(program, args, variables = {}, input = "") {
  // A sanitizer's usual status is that of an ordinary failure.
  const env = { ASAN_OPTIONS: "exitcode=99", UBSAN_OPTIONS: "exitcode=99", ...variables };
  return new Promise((resolve) =>
    execFile(program, args, { env, timeout: 60_000 }, (error, stdout, stderr) =>
      resolve({ status: error ? (error.signal ?? error.code) : 0, stdout, stderr }),
    )
      .stdin.on("error", () => {})
      .end(input),
  );
}
