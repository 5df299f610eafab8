import { serve } from "./serve.js";

const { url, lines } = await serve(600);
console.log(`Open ${url} to watch. The match is recorded in the folder \`match\`.`);
lines.on("line", console.log);
