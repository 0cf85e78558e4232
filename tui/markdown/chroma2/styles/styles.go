// Package styles forwards to chroma v3.
package styles

import "github.com/alecthomas/chroma/v3/styles"

var Register = styles.Register

// Registry stays empty. Glamour reads it only to avoid registering a style twice, which is harmless.
var Registry map[string]struct{}
