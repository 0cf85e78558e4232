// Compiles each source it is sent, runs none, and answers with the first syntax error.
'use strict';
const fs = require('node:fs');
const vm = require('node:vm');

/**
 * @param {number} length
 * @returns {string} the next bytes of standard input
 */
function read(length) {
  const buffer = Buffer.alloc(length);
  for (let got = 0; got < length; ) {
    const more = fs.readSync(0, buffer, got, length - got, null);
    if (more === 0) process.exit();
    got += more;
  }
  return buffer.toString();
}

/**
 * @param {() => unknown} compile
 * @returns {{Line?: number, Column?: number, Message?: string}}
 */
function attempt(compile) {
  try {
    compile();
    return {};
  } catch (error) {
    if (!(error instanceof SyntaxError)) return {};
    try {
      vm.runInNewContext('throw error', { error });
    } catch {
      // Passing through a vm script is what puts a module's line and caret in the stack.
    }
    const [, line = '1', margin = ''] = /^source:(\d+)\n.*\n([ \t]*)/.exec(error.stack ?? '') ?? [];
    return { Line: Number(line), Column: margin.length + 1, Message: error.message };
  }
}

/**
 * A file may be a script or a module whatever its name, since bundlers accept both.
 * @param {string} source
 */
function judge(source) {
  const script = attempt(() => vm.compileFunction(source, [], { filename: 'source' }));
  if (!script.Message) return script;
  const module = attempt(() => new vm.SourceTextModule(source, { identifier: 'source' }));
  return !module.Message || /import|export|await/.test(script.Message) ? module : script;
}

for (;;) {
  let header = '';
  while (!header.endsWith('\n')) header += read(1);
  fs.writeSync(1, JSON.stringify(judge(read(Number(header)))) + '\n');
}
