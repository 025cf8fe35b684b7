// The checks install their tools under target/, where a plain import would not look.
import js from "../target/npm/node_modules/@eslint/js/src/index.js";

const globals = { document: "readonly", requestAnimationFrame: "readonly", cancelAnimationFrame: "readonly" };

export default [js.configs.recommended, { languageOptions: { globals } }];
