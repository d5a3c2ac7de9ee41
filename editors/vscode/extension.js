const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("blockvm").get("command");
  client = new LanguageClient("blockvm", { command, args: ["lsp"] }, {
    // A rename edits project.yaml too, so the server must know what is unsaved in it.
    documentSelector: [{ language: "blk" }, { scheme: "file", pattern: "**/project.yaml" }],
    synchronize: { fileEvents: workspace.createFileSystemWatcher("**/*.{blk,yaml,txt,svg,png,jpg,jpeg,wav,mp3}") },
  });
  return client.start();
};

exports.deactivate = () => client?.stop();
