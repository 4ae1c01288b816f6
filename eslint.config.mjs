// .ci/run installs these in .tools, so that the project needs no package.json.
import js from "./.tools/node_modules/@eslint/js/src/index.js";
import globals from "./.tools/node_modules/globals/index.js";

export default [
  { ignores: [".tools/", ".scrim/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
];
