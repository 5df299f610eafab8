// For all the JavaScript and TypeScript in the repository; `.ci/clients` runs it.

import eslint from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["**/dist", "**/generated", "**/built"] },
  eslint.configs.recommended,
  typescript.configs.recommended,
  // The type checker knows the globals, so it is the one that reports undefined names.
  { rules: { "no-undef": "off" } },
  {
    files: ["**/src/*.ts", "**/page/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
);
