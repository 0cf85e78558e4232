package sandbox

// niceness gives a command about a tenth of a processor that the developer wants too. The lowest priority could starve it into a timeout.
const niceness = "10"

// Nice returns the program and arguments that run argv at low priority.
func Nice(argv []string) []string { return append([]string{"nice", "-n", niceness}, argv...) }

// LowerSession is the start of a script for inside the sandbox, which is a session of its own.
// Linux may share the processor between sessions first, and there Nice alone would do nothing.
const LowerSession = "{ echo " + niceness + " >/proc/self/autogroup; } 2>/dev/null; "
