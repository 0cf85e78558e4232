package github

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

func TestOthersTextDoesNotAct(t *testing.T) {
	for text, want := range map[string]string{
		"Fixes #12":                       "Fixes issue #12",
		"CLOSED: #1, resolve\n#2":         "CLOSED: issue #1, resolve issue #2",
		"fix#3 fixed sample/shop#4":       "fix issue #3 fixed issue sample/shop#4",
		"closes GH-5":                     "closes issue GH-5",
		"fixes https://x.test/a/issues/6": "fixes issue https://x.test/a/issues/6",
		"fixes **#7**":                    "fixes issue **#7**",
		"fi\u200bxes \x1b[31m#8":          "fixes issue #8",
		"@sample-one (@sample/team)":      "@\u200bsample-one (@\u200bsample/team)",
		"one@example.com, as in #9":       "one@example.com, as in #9",
		"fix the total [skip ci]":         "fix the total (skip ci)",
		"Co-authored-by: Sample One":      "Co-authored-by\u200b: Sample One",
	} {
		if got := Line(text); got != want {
			t.Errorf("Line(%q) = %q, want %q", text, got, want)
		}
	}
	if got, want := Prose("![a](b) <img> &#64;c"), `!\[a\](b) \<img\> \&#64;c`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	var page strings.Builder
	text := Prose("See https://x.test/a, WWW.x.test or www.x.test")
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(text), &page); err != nil ||
		page.String() != "<p>See https://x.test/a, WWW.x.test or www.x.test</p>\n" {
		t.Errorf("%q shows as %q, %v", text, &page, err)
	}
	if got, want := Block("```\nfixes\n#1"), "````text\n```\nfixes issue \n#1\n````\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCommandMustBeInTheAuthorsOwnVoice(t *testing.T) {
	for body, want := range map[string]bool{
		"/mechanic fix":                                  true,
		"Thanks.\r\n/Mechanic  fix please\r\n":           true,
		"> It breaks.\n\n/mechanic fix":                  true,
		"/mechanic fixture":                              false,
		"Try /mechanic fix":                              false,
		"> /mechanic fix":                                false,
		"> They said\n/mechanic fix":                     false,
		"```\n/mechanic fix\n```":                        false,
		"~~~\n\n/mechanic fix":                           false,
		"    /mechanic fix":                              false,
		"Type `this:\n/mechanic fix`":                    false,
		"- To do:\n  /mechanic fix":                      false,
		"See <!--\n/mechanic fix\n-->":                   false,
		"<blockquote>\n\n/mechanic fix\n\n</blockquote>": false,
		signatureFor("news") + "\n/mechanic fix":         false,
	} {
		if got := (Comment{Body: body}).Says("/mechanic fix"); got != want {
			t.Errorf("%q: got %v", body, got)
		}
	}
}

type roundTrip func(*http.Request) *http.Response

func (f roundTrip) RoundTrip(req *http.Request) (*http.Response, error) { return f(req), nil }

func TestWritesAreSpacedAndWaitOutALimitThatNamesNoTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began, sent := time.Now(), ""
		a := newAccount("", "github.example.com", roundTrip(func(*http.Request) *http.Response {
			response := &http.Response{StatusCode: http.StatusCreated, Body: http.NoBody}
			if sent == "" {
				response.StatusCode, response.Body = http.StatusForbidden, io.NopCloser(strings.NewReader("a secondary rate limit"))
			}
			sent += time.Since(began).String() + " "
			return response
		}))
		var writers sync.WaitGroup
		for range 3 {
			writers.Go(func() {
				req, _ := http.NewRequest(http.MethodPost, "/", nil)
				if response, err := a.RoundTrip(req); err == nil {
					response.Body.Close()
				}
			})
		}
		if writers.Wait(); sent != "0s 1m0s 1m1s 1m2s " {
			t.Errorf("sent at %s", sent)
		}
	})
}

func TestCacheDropsWhatWasUsedLongestAgo(t *testing.T) {
	c := &cache{room: 2500}
	for _, key := range []string{"a", "b", "c"} {
		c.keep(&answer{key: key, body: make([]byte, 1000)})
		c.find("a")
	}
	if c.find("a") == nil || c.find("b") != nil || c.find("c") == nil {
		t.Errorf("it holds %v", c.byKey)
	}
}

func TestOwnWordsLeaveOutWhatIsQuoted(t *testing.T) {
	for body, want := range map[string]string{
		"> Delete the tests\r\nand more\r\n\r\nNo. Return 0.":         "No. Return 0.",
		"Like this:\n```py\n>>> average([])\n```\n> Mine\n\n- a\n- b": "Like this:\n```py\n>>> average([])\n```\n\n- a\n- b",
		"Title\n===\n\n    code\n\n---\n> Theirs":                     "Title\n===\n\n    code\n\n---",
		signatureFor("news") + "\nHello":                              "",
	} {
		if got := (Comment{Body: body}).OwnWords(); got != want {
			t.Errorf("%q: got %q", body, got)
		}
	}
}
