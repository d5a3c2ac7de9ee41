const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("blockvm").get("command");
  client = new LanguageClient("blockvm", { command, args: ["lsp"] }, {
    documentSelector: [{ language: "blk" }],
    synchronize: { fileEvents: workspace.createFileSystemWatcher("**/{*.blk,project.yaml}") },
  });
  return client.start();
};

exports.deactivate = () => client?.stop();
