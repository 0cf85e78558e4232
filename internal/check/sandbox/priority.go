package sandbox

// niceness leaves the developer three quarters of a processor that both want. Any less for the
// command, and on a busy machine tests that are sound run into their own time limits.
const niceness = "5"

// Nice returns the program and arguments that run argv at low priority.
func Nice(argv []string) []string { return append([]string{"nice", "-n", niceness}, argv...) }

// LowerSession is the start of a script for inside the sandbox, which is a session of its own.
// Linux may share the processor between sessions first, and there Nice alone would do nothing.
const LowerSession = "{ echo " + niceness + " >/proc/self/autogroup; } 2>/dev/null; "
