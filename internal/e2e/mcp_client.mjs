// Drives `preflight mcp` with the official client, and prints what it got as JSON.
// Arguments: the directory that holds node_modules, a revision or "legacy", and the calls as JSON.
import { createRequire } from "node:module";
import { join } from "node:path";

const [sdk, revision, calls] = process.argv.slice(2);
const require = createRequire(join(sdk, "index.js"));
const { Client } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

const mode = revision === "legacy" ? revision : { pin: revision };
const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
await client.connect(new StdioClientTransport({ command: "preflight", args: ["mcp"], env: process.env }));
const tools = (await client.listTools()).tools.map((tool) => tool.name);
const results = [];
for (const call of JSON.parse(calls)) {
  const { content, isError } = await client.callTool(call);
  results.push({ text: content.map((part) => part.text).join("\n"), isError });
}
console.log(JSON.stringify({ version: client.getNegotiatedProtocolVersion(), tools, results }));
await client.close();
