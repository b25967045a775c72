// build.js compiles JSX to calls of these, which is terser than the automatic runtime.
export { Fragment, h } from "preact";
