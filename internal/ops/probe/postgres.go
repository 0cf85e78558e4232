package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/jackc/pgx/v5/pgconn"
)

// checkPostgres connects, asks and closes, because an open connection keeps Neon awake.
func checkPostgres(ctx context.Context, c *checkRun) result {
	if c.URL.Value == "" {
		return c.unconfigured(c.URL, `"url"`)
	}
	// The parser's errors quote the URL, and a bare @ in a password moves its end into the host or the database.
	settings, err := pgconn.ParseConfig(c.URL.Value)
	if err != nil || strings.Contains(settings.Host+settings.Database, "@") {
		return down("bad url", `"url" is not a PostgreSQL URL; in a password, percent-encode any of @ / ? # %%`)
	}
	settings.RuntimeParams["application_name"] = cmp.Or(settings.RuntimeParams["application_name"], "mechanic")
	address := net.JoinHostPort(settings.Host, strconv.Itoa(int(settings.Port)))

	conn, err := pgconn.ConnectConfig(ctx, settings)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); err != nil && (!ok || !strings.HasPrefix(refusal.Code, "28")) {
		conn, err = pgconn.ConnectConfig(ctx, settings) // A server that is waking may drop the first. Class 28 is a wrong login.
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return down("refused", "%s refused the connection: %s", address, refusal.Message).at(address)
	} else if err != nil {
		return unreachable(address, cmp.Or(errors.Unwrap(err), err))
	}
	defer conn.Close(ctx)

	value, err := firstValue(ctx, conn, cmp.Or(c.Query, "SELECT 1"))
	if err != nil {
		return down("query failed", "the query failed: %v", err).at(address)
	}
	return c.valueResult(value).at(address)
}

// firstValue runs query in a read-only transaction that is never committed. The
// extended protocol takes a single statement, so the query cannot end it and go on.
func firstValue(ctx context.Context, conn *pgconn.PgConn, query string) (value string, err error) {
	// The server must give up too, or a slow query would pile up behind each timeout.
	deadline, _ := ctx.Deadline()
	begin := fmt.Sprintf("BEGIN READ ONLY; SET LOCAL statement_timeout = %d", max(time.Until(deadline).Milliseconds(), 0)+50)
	if err := conn.Exec(ctx, begin).Close(); err != nil {
		return "", err
	}
	rows := conn.ExecParams(ctx, query, nil, nil, nil, nil)
	if rows.NextRow() && len(rows.Values()) > 0 {
		value = string(rows.Values()[0])
	}
	_, err = rows.Close()
	return value, err
}

// valueResult shows numbers only: anything else may be someone's data.
func (c *checkRun) valueResult(value string) result {
	number, err := strconv.ParseFloat(value, 64)
	numeric := err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
	switch {
	case c.Min != 0 && (!numeric || c.Query == ""):
		return degraded("no number", `got no number from "query", want at least %s`, humanize.Commaf(c.Min))
	case c.Query == "":
		return ok("up", "connected")
	case !numeric:
		return ok("up", "the query ran")
	}
	short := humanize.Commaf(math.Round(100*number) / 100)
	if strings.Contains(strings.ToLower(c.Query), "count(") && number == math.Trunc(number) {
		short = english.Plural(int(number), "row", "")
	}
	if c.Min == 0 {
		return ok(short, "the query gave %s", short)
	}
	return okIf(number >= c.Min, short, "the query gave %s, want at least %s", short, humanize.Commaf(c.Min))
}
