import js from "@eslint/js";

// The page's scripts share one scope, so names across them are left to the type checker.
export default [
  js.configs.recommended,
  { rules: { "no-undef": "off" } },
  { files: ["templates/*.js", "web/site/*.js"], languageOptions: { sourceType: "script" }, rules: { "no-unused-vars": ["error", { vars: "local" }] } },
];
