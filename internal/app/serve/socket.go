package serve

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"mechanic/internal/api"
)

// A connection carries one request as JSON, and then its answer: one for a
// command, and a stream of updates for a watch. Closing it cancels the wait.
type request struct {
	Watch   bool        `json:"watch,omitempty"`
	Command api.Command `json:"command,omitzero"`
}

type answer struct {
	Reply api.Reply `json:"reply"`
	*api.Error
}

func socketIn(stateDir string) string { return filepath.Join(stateDir, "socket") }

// listen serves a client on a socket that only this user can reach.
func listen(stateDir string, client api.Client) (stop func(), err error) {
	const longestPath = 100 // a socket's name must fit 104 bytes on macOS
	link := socketIn(stateDir)
	path, cleanup := link, func() {}
	os.Remove(link) // the lock is held, so it is a dead writer's
	if len(link) > longestPath {
		dir, err := os.MkdirTemp("/tmp", "mechanic-")
		if err != nil {
			return nil, err
		}
		path, cleanup = socketIn(dir), func() { os.Remove(link); os.Remove(dir) }
		if err := os.Symlink(path, link); err != nil {
			return nil, err
		}
	}
	l, err := net.Listen("unix", path)
	if err == nil {
		err = os.Chmod(path, 0o600) // its folder has kept others out until now
	}
	if err != nil {
		return nil, fmt.Errorf("open the socket: %w", err)
	}
	go func() {
		for {
			conn, err := l.Accept()
			switch {
			case err == nil:
				go respond(conn, client)
			case errors.Is(err, net.ErrClosed):
				return
			default: // out of descriptors, most likely
				time.Sleep(100 * time.Millisecond)
			}
		}
	}()
	return func() { l.Close(); cleanup() }, nil
}

func respond(conn net.Conn, client api.Client) {
	defer conn.Close()
	var req request
	if json.NewDecoder(conn).Decode(&req) != nil {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		cancel()
	}()

	out := json.NewEncoder(conn)
	if !req.Watch {
		reply, err := client.Do(ctx, req.Command)
		a := answer{Reply: reply}
		if err != nil {
			a.Error = &api.Error{Code: api.CodeOf(err), Text: err.Error()}
		}
		_ = out.Encode(a) // it fails only if the client has gone
		return
	}
	updates, err := client.Watch(ctx)
	for err == nil {
		update, open := <-updates
		if !open {
			return
		}
		err = out.Encode(update)
	}
}

// remote is a project's writer, reached through its socket.
type remote struct{ stateDir string }

var errGone = errors.New("the running mechanic has stopped")

func (r remote) dial() (net.Conn, error) {
	path := socketIn(r.stateDir)
	if target, err := os.Readlink(path); err == nil {
		path = target
		// A dead writer's folder in /tmp may since have been cleared, and made again by someone else.
		if !ownedByUser(filepath.Dir(path)) {
			return nil, errGone
		}
	}
	conn, err := net.Dial("unix", path)
	if err != nil {
		return nil, errGone
	}
	return conn, nil
}

func (r remote) reachable() bool {
	conn, err := r.dial()
	return err == nil && conn.Close() == nil
}

// send returns the answers to a request, and a function that hangs up.
func (r remote) send(ctx context.Context, req request) (*json.Decoder, func(), error) {
	conn, err := r.dial()
	if err != nil {
		return nil, nil, err
	}
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	hangUp := func() { stop(); conn.Close() }
	if err := json.NewEncoder(conn).Encode(req); err != nil {
		hangUp()
		return nil, nil, errGone
	}
	return json.NewDecoder(conn), hangUp, nil
}

func (r remote) Do(ctx context.Context, cmd api.Command) (api.Reply, error) {
	in, hangUp, err := r.send(ctx, request{Command: cmd})
	if err != nil {
		return api.Reply{}, err
	}
	defer hangUp()
	var a answer
	err = in.Decode(&a)
	switch {
	case ctx.Err() != nil:
		return a.Reply, ctx.Err()
	case err != nil:
		return a.Reply, errGone
	case a.Error != nil:
		return a.Reply, a.Error
	}
	return a.Reply, nil
}

func (r remote) Watch(ctx context.Context) (<-chan api.Update, error) {
	in, hangUp, err := r.send(ctx, request{Watch: true})
	if err != nil {
		return nil, err
	}
	updates := make(chan api.Update)
	go func() {
		defer close(updates)
		defer hangUp()
		for {
			var update api.Update
			if in.Decode(&update) != nil {
				return
			}
			select {
			case updates <- update:
			case <-ctx.Done():
				return
			}
		}
	}()
	return updates, nil
}

func ownedByUser(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid()
}
