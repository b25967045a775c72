// Builds the one module that anywidget loads. With --check, only tests that the committed one is current.
import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { deflateSync } from "fflate"; // unlike zlib, gives the same bytes on every machine

const BUNDLE = "../shapwidget/widgets/bundle.js";
const LIMIT = 100_000; // bytes: every widget in a notebook carries its own copy

function build(extension, styles) {
  const { outputFiles } = buildSync({
    entryPoints: ["src/index.tsx"],
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    charset: "utf8",
    tsconfigRaw: { compilerOptions: { jsx: "react", jsxFactory: "h", jsxFragmentFactory: "Fragment" } },
    inject: ["src/jsx.ts"],
    define: { DEFLATED_STYLES: JSON.stringify(styles) },
    banner: { js: "// Built from js/src. Holds Preact (MIT) and d3-array (ISC)." },
    outdir: "unwritten",
    write: false,
  });
  return outputFiles.find((file) => file.path.endsWith(extension)).text;
}

// The first pass gathers the style sheets, and the second puts them in the module, deflated to a third.
const styles = deflateSync(Buffer.from(build(".css", "")), { level: 9 });
const bundle = build(".js", Buffer.from(styles).toString("base64"));
const size = Buffer.byteLength(bundle);
console.log(`${BUNDLE}: ${size} bytes`);

if (!process.argv.includes("--check")) writeFileSync(BUNDLE, bundle);
if (readFileSync(BUNDLE, "utf8") !== bundle) throw new Error("The bundle is stale: run `npm run build`.");
if (size >= LIMIT) throw new Error(`The bundle must stay under ${LIMIT} bytes.`);
