// Package quick forwards to chroma v3.
package quick

import "github.com/alecthomas/chroma/v3/quick"

var Highlight = quick.Highlight
