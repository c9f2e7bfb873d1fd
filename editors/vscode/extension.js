// Starts `asmeant lsp`, and sends it the files that it may check.

const { execFile } = require("node:child_process");
const os = require("node:os");
const path = require("node:path");
const { promisify } = require("node:util");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const PROGRAM = "asmeant";
const SETTING = "asmeant.path";
const PROBE_TIMEOUT_MS = 10_000;

const files = (...patterns) => patterns.map((pattern) => ({ scheme: "file", pattern }));

// By name, since VS Code and other extensions give these files languages of their own, such as `skill` for SKILL.md.
// The server reads a language that it does not know as YAML, so it is told the first of these that fits. Of the files
// that are not YAML, it picks those of a Hermes home.
const LANGUAGES = {
  markdown: files("**/*.{md,MD,mdc,markdown,txt}", "**/.cursorrules"),
  json: files("**/{auth,shell-hooks-allowlist}.json", "**/cron/jobs.json"),
  yaml: [
    ...files("**/*.{yaml,yml}", "**/config.yaml.{example,sample,template,tmpl,dist}"),
    { scheme: "file", language: "yaml" },
    { scheme: "untitled", language: "yaml" },
  ],
  dotenv: files("**/*.env", "**/.env.*"),
};
// A file is judged with these neighbours, which a command in the terminal may change.
const NEIGHBOURS = "**/{.env,auth.json,config.yaml,plugin.yaml,SKILL.md,shell-hooks-allowlist.json}";

let client;
let queue = Promise.resolve();

function languageOf(document) {
  return Object.keys(LANGUAGES).find((language) => vscode.languages.match(LANGUAGES[language], document) > 0);
}

// VS Code withholds the setting of an untrusted workspace. A relative path would still let that choose the program.
function findProgram() {
  const setting = vscode.workspace.getConfiguration().get(SETTING) || PROGRAM;
  if (/^~[/\\]/.test(setting)) {
    return path.join(os.homedir(), setting.slice(2));
  }
  if (path.isAbsolute(setting) || path.basename(setting) === setting) {
    return setting;
  }
  const folder = vscode.workspace.workspaceFolders?.[0];
  return folder && vscode.workspace.isTrusted ? path.join(folder.uri.fsPath, setting) : PROGRAM;
}

// Why the program cannot be used and what to do, or nothing if it can.
async function findObstacle(program, options) {
  const advice = `set ${SETTING} to the full path of the asmeant program.`;
  try {
    const { stdout } = await promisify(execFile)(program, ["--version"], { ...options, timeout: PROBE_TIMEOUT_MS });
    return stdout.startsWith("asmeant ") ? undefined : `"${program}" is not asmeant. Please ${advice}`;
  } catch (error) {
    if (error.code === "ENOENT") {
      const place = path.isAbsolute(program) ? "" : " on PATH";
      return `Cannot find "${program}"${place}. Install asmeant and choose Retry, or ${advice}`;
    }
    return `Cannot run "${program} --version" (${error.code ?? error.signal}). Try it in a terminal, or ${advice}`;
  }
}

async function showObstacle(message) {
  const choice = await vscode.window.showErrorMessage(message, "Open Settings", "Retry");
  if (choice === "Open Settings") {
    // Over SSH, in WSL or in a container, the setting is that machine's, and the user's own settings do not list it.
    const command = vscode.env.remoteName ? "workbench.action.openRemoteSettings" : "workbench.action.openSettings";
    await vscode.commands.executeCommand(command, { query: SETTING });
  } else if (choice === "Retry") {
    await vscode.commands.executeCommand("asmeant.restart");
  }
}

async function start(outputChannel, fileEvents) {
  const command = findProgram();
  // Not the workspace, since Windows looks for a program in the working folder before it looks on PATH.
  const options = { cwd: os.homedir() };
  const obstacle = await findObstacle(command, options);
  if (obstacle) {
    outputChannel.error(obstacle);
    void showObstacle(obstacle);
    return;
  }
  outputChannel.info(`Starting ${command} lsp`);
  const didOpen = (document, next) => next(Object.create(document, { languageId: { value: languageOf(document) } }));
  client = new LanguageClient(
    "asmeant",
    "asmeant",
    { command, args: ["lsp"], options },
    {
      documentSelector: Object.values(LANGUAGES).flat(),
      middleware: { didOpen },
      synchronize: { fileEvents },
      outputChannel,
    },
  );
  await client.start();
}

async function stop() {
  const old = client;
  client = undefined;
  // This fails if the server has died or hangs. The client then ends the process itself.
  await old?.dispose().catch(() => {});
}

function activate(context) {
  const output = vscode.window.createOutputChannel("asmeant", { log: true });
  const neighbours = vscode.workspace.createFileSystemWatcher(NEIGHBOURS);
  let isWanted = false;

  // One at a time, or two quick changes of the setting would leave two servers.
  const restart = () => {
    isWanted = true;
    queue = queue
      .then(stop)
      .then(() => start(output, neighbours))
      .catch((error) => output.error(error));
    return queue;
  };
  const startFor = (document) => {
    if (!isWanted && languageOf(document)) {
      restart();
    }
  };
  const restartIfWanted = () => {
    if (isWanted) {
      restart();
    }
  };

  context.subscriptions.push(
    output,
    neighbours,
    vscode.commands.registerCommand("asmeant.restart", restart),
    vscode.workspace.onDidOpenTextDocument(startFor),
    vscode.workspace.onDidGrantWorkspaceTrust(restartIfWanted),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(SETTING)) {
        restartIfWanted();
      }
    }),
  );
  vscode.workspace.textDocuments.forEach(startFor);
}

function deactivate() {
  return queue.then(stop);
}

module.exports = { activate, deactivate };
