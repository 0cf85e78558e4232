package source

import (
	"sync"

	"mechanic/internal/job/contract/shape"
	"mechanic/internal/task"
)

// Version is a contract at one time.
type Version struct {
	// Content is all of it, to store. For a lone file it is that file. It is nil if the contract cannot be read.
	Content []byte
	Hash    task.Hash
	// Consumed and Referred are its files. A referred file may be missing.
	Consumed, Referred []string

	reader   *Reader
	name     string
	contents map[string][]byte
	hashes   map[string]task.Hash
	problem  *shape.Problem
}

type parsed struct {
	contract *shape.Contract
	problem  *shape.Problem
}

// HashOf returns the hash of one of its files, or "".
func (v *Version) HashOf(name string) task.Hash { return v.hashes[name] }

func (v *Version) file(name string) *shape.File { return v.parser(name)() }

// parser returns the function that parses one of its files, once. Any goroutine may call that.
func (v *Version) parser(name string) func() *shape.File {
	content := v.contents[name]
	if content == nil {
		return func() *shape.File { return nil }
	}
	return v.reader.files.get(name, v.hashes[name], func() func() *shape.File {
		return sync.OnceValue(func() *shape.File { return shape.ParseFile(name, content) })
	})
}

// StartParsing has its files parsed in the background, while another version is read.
func (v *Version) StartParsing() {
	var parsers []func() *shape.File
	for _, name := range v.Consumed {
		parsers = append(parsers, v.parser(name))
	}
	go func() {
		for _, parse := range parsers {
			parse()
		}
	}()
}

// Parse returns the contract, or why it cannot be followed.
func (v *Version) Parse() (*shape.Contract, *shape.Problem) {
	if v.problem != nil {
		return nil, v.problem
	}
	p := v.reader.contracts.get(v.name, v.Hash, func() (p parsed) {
		consumed, referred := []*shape.File{}, map[string]*shape.File{}
		for _, name := range v.Consumed {
			consumed = append(consumed, v.file(name))
		}
		for _, name := range v.Referred {
			referred[name] = v.file(name)
		}
		p.contract, p.problem = shape.Join(consumed, referred)
		return p
	})
	return p.contract, p.problem
}

// Valid returns the contract, or nil if there is no version or it cannot be followed.
func (v *Version) Valid() *shape.Contract {
	if v == nil {
		return nil
	}
	contract, _ := v.Parse()
	return contract
}
