// Package gocache lays a build cache of mechanic's own over the user's, through Go's GOCACHEPROG.
// Go in the sandbox then finds all that the user has built, and needs no right to write among it.
package gocache

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/cache"
)

const (
	asCache  = "--as-go-cache"
	lowerVar = "MECHANIC_GO_CACHE"
)

// Env has Go start self, which is this program, as its cache. New entries go to GOCACHE, and lower is only read.
func Env(self, lower string) []string {
	quote := "'"
	if strings.Contains(self, quote) {
		quote = `"`
	}
	return []string{"GOCACHEPROG=" + quote + self + quote + " " + asCache, lowerVar + "=" + lower}
}

// The role is taken up here and not in main, so that a test binary has it too.
func init() {
	if len(os.Args) != 2 || os.Args[1] != asCache {
		return
	}
	if err := serve(os.Stdin, os.Stdout, os.Getenv("GOCACHE"), os.Getenv(lowerVar)); err != nil {
		fmt.Fprintln(os.Stderr, "mechanic's Go build cache:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

// request and response are those of `go doc cmd/go/internal/cacheprog`.
type request struct {
	ID       int64
	Command  string
	ActionID []byte
	BodySize int64
}

type response struct {
	ID            int64
	Err           string     `json:",omitempty"`
	KnownCommands []string   `json:",omitempty"`
	Miss          bool       `json:",omitempty"`
	OutputID      []byte     `json:",omitempty"`
	Size          int64      `json:",omitempty"`
	Time          *time.Time `json:",omitempty"`
	DiskPath      string     `json:",omitempty"`
}

func serve(in io.Reader, out io.Writer, upper, lower string) error {
	own, err := cache.Open(upper)
	if err != nil {
		return err
	}
	_ = own.Trim() // once a day; what is left goes tomorrow
	layers := []*cache.Cache{own}
	if users, err := cache.Open(lower); err == nil { // the user may never have built anything
		layers = []*cache.Cache{users, own} // theirs has most answers, and no test can have altered it
	}
	requests, responses := json.NewDecoder(bufio.NewReaderSize(in, 1<<16)), json.NewEncoder(out)
	for reply := (response{KnownCommands: []string{"get", "put"}}); ; {
		if err := responses.Encode(reply); err != nil {
			return err
		}
		var r request
		if err := requests.Decode(&r); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var id cache.ActionID
		copy(id[:], r.ActionID)
		if r.Command == "put" {
			var body []byte
			if r.BodySize > 0 {
				if err := requests.Decode(&body); err != nil {
					return err
				}
			}
			reply = put(own, id, body)
		} else {
			reply = get(layers, id)
		}
		reply.ID = r.ID
	}
}

func get(layers []*cache.Cache, id cache.ActionID) response {
	for _, layer := range layers {
		if file, entry, err := layer.GetFile(id); err == nil {
			return response{OutputID: entry.OutputID[:], Size: entry.Size, Time: &entry.Time, DiskPath: file}
		}
	}
	return response{Miss: true}
}

func put(own *cache.Cache, id cache.ActionID, body []byte) response {
	output, _, err := own.Put(id, bytes.NewReader(body))
	if err != nil {
		return response{Err: err.Error()}
	}
	return response{DiskPath: own.OutputFile(output)}
}
