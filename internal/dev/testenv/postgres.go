package testenv

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
)

// DatabasePassword is in every Database's URL, so that a test can look for it where it must not be.
const DatabasePassword = "sample-password-1"

// Database is a real PostgreSQL server on a port of its own.
type Database struct {
	URL     string
	Address string // host:port
	// Env is DATABASE_URL.
	Env []string

	t        testing.TB
	bin, dir string
	owner    *syscall.Credential
}

// Postgres starts an empty server, and ends it with the test.
func Postgres(t testing.TB) *Database {
	t.Helper()
	d := &Database{Address: FreeAddress(t), t: t, bin: postgresBin(t), dir: ShortDir(t, "pg")}
	d.URL = fmt.Sprintf("postgres://sample:%s@%s/postgres?sslmode=disable", DatabasePassword, d.Address)
	d.Env = []string{"DATABASE_URL=" + d.URL}
	d.leaveRoot()
	Write(t, d.dir, map[string]string{"password": DatabasePassword})
	d.run("initdb", "-D", "data", "-U", "sample", "--pwfile=password", "--auth=password", "--no-sync", "--locale=C", "-E", "UTF8")
	t.Cleanup(d.Stop)
	d.Start()
	return d
}

// Start starts the server on its port, with the data it had, and waits until it answers.
func (d *Database) Start() {
	d.t.Helper()
	host, port, _ := net.SplitHostPort(d.Address)
	d.run("pg_ctl", "start", "-w", "-D", "data", "-l", "log", "-o", fmt.Sprintf("-F -h %s -p %s -k %s", host, port, d.dir))
}

// Stop drops the server's connections and ends it, if it is running.
func (d *Database) Stop() {
	d.t.Helper()
	if _, err := os.Stat(filepath.Join(d.dir, "data", "postmaster.pid")); err == nil {
		d.run("pg_ctl", "stop", "-w", "-D", "data", "-m", "fast")
	}
}

// SQL runs statements and returns their rows as bare text.
func (d *Database) SQL(statements string) string {
	d.t.Helper()
	return d.run("psql", "-XqAt", "-d", d.URL, "-c", statements)
}

func (d *Database) run(program string, args ...string) string {
	d.t.Helper()
	cmd := exec.Command(filepath.Join(d.bin, program), args...)
	cmd.Dir, cmd.Env = d.dir, []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C", "HOME=" + d.dir}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: d.owner}
	return output(d.t, cmd)
}

// leaveRoot gives the server to an ordinary user, because PostgreSQL refuses to run as root.
func (d *Database) leaveRoot() {
	if os.Geteuid() != 0 {
		return
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		d.t.Fatal(err)
	}
	uid, _ := strconv.Atoi(nobody.Uid)
	gid, _ := strconv.Atoi(nobody.Gid)
	if err := os.Chown(d.dir, uid, gid); err != nil {
		d.t.Fatal(err)
	}
	d.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
}

// postgresBin finds the server's programs, which Debian and Homebrew keep off PATH.
func postgresBin(t testing.TB) string {
	t.Helper()
	places := []string{"/usr/lib/postgresql/*/bin/postgres", "/opt/homebrew/opt/postgresql*/bin/postgres", "/usr/local/opt/postgresql*/bin/postgres"}
	if path, err := exec.LookPath("postgres"); err == nil {
		path, _ = filepath.EvalSymlinks(path)
		places = append([]string{path}, places...)
	}
	for _, place := range places {
		if found, _ := filepath.Glob(place); found != nil {
			return filepath.Dir(found[len(found)-1])
		}
	}
	t.Fatal("PostgreSQL is not installed: run make tools")
	return ""
}

// FreeAddress is a loopback host:port on which nothing listens until the test does.
// A connection to it stays open, which keeps the system from giving the port to another test's server.
func FreeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	near, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { near.Close() })
	far, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { far.Close() })
	return listener.Addr().String()
}
