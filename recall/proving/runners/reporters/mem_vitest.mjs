// A vitest reporter that writes the results beside itself, in the form of `jest --json`.
import { writeFileSync } from "node:fs";

const STATUS = { pass: "passed", fail: "failed" };
const messages = (task) => (task.result?.errors ?? []).map((error) => `${error.name}: ${error.message}`);
const hookStates = (task) => Object.values(task.result?.hooks ?? {});

function testsIn(suite, ancestorTitles, errorsAround) {
  return suite.tasks.flatMap((task) => {
    if (task.type === "suite") {
      return testsIn(task, [...ancestorTitles, task.name], [...errorsAround, ...messages(task)]);
    }
    const status = STATUS[task.result?.state] ?? "skipped";
    const isHeldUp = status === "skipped" && errorsAround.length > 0;
    return {
      ancestorTitles,
      title: task.name,
      status: isHeldUp ? "failed" : status,
      failing: Boolean(task.fails),
      inHook: isHeldUp || hookStates(task).some((state) => state !== "pass"),
      failureMessages: isHeldUp ? errorsAround : messages(task),
    };
  });
}

export default class Reporter {
  // Since vitest 3.
  onTestRunEnd(modules) {
    this.onFinished(modules.map((module) => module.task));
  }

  onFinished(files = []) {
    const testResults = files.map((file) => ({
      name: file.filepath,
      status: STATUS[file.result?.state] ?? "skipped",
      message: messages(file).join("\n"),
      assertionResults: testsIn(file, [], messages(file)),
    }));
    writeFileSync(new URL("report.json", import.meta.url), JSON.stringify({ testResults }));
  }
}
