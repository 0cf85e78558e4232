package secret

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"mechanic/internal/dev/testenv"
	"mechanic/internal/text/clip"
)

func maskerOf(t testing.TB) *Masker {
	root := t.TempDir()
	testenv.Write(t, root, map[string]string{
		".env":                "\uFEFFexport DB_PASS='hunter two'\r\nthis line is no variable\r\nWIDGET=a8Hk2mQ9xL0pZr7Tv4Bn1c\r\nNODE_ENV=production\r\n",
		"apps/web/.env.local": "DATABASE_URL=postgres://app:p%40ssword@db/x\n",
		"a/b/c/d/.env":        "DB_PASSWORD=Zq7$K9mW2xLp4v\nPOSTGRES_PASSWORD=password\n",
		"api/.env":            "ADMIN_PASSWORD='Rb4nX8wq&tail.End9'\nMAIL_URL=smtp://app:front@back-half@mail\n",
		".env.example":        "API_KEY=change-me\n",
	})
	m := New(root, []string{"VENDOR_TOKEN=from-the-environment", "PWD=/home/project", "MAX_TOKENS=1000000", "SSH_AUTH_SOCK=/run/agent"})
	m.Refresh()
	return m
}

func TestSecretsAreMasked(t *testing.T) {
	m := maskerOf(t)
	keyLine := strings.Repeat("Ab1+", 16)
	for secret, text := range map[string]string{
		"tail.End9": "password=Rb4nX8wq&tail.End9", "back-half": "smtp://app:front@back-half@mail",
		"Tr0ub4dor": "PASS: Tr0ub4dor", "Test1ng99": "--- PASS: Test1ng99",
		"K9mW2xLp4v": "tried Zq7$K9mW2xLp4v",
		"hunter two": "login with hunter two", "a8Hk2mQ9xL0pZr7Tv4Bn1c": "a8Hk2mQ9xL0pZr7Tv4Bn1c", "p@ssword": "bad password p@ssword",
		"from-the-environment": `{"t":"from-the-environment"}`, "abc123": "redis://:abc123@cache", "x9y8z7w6v5": "GET /?api_key=x9y8z7w6v5&page=2",
		"aaaaaaaaaaaaaaaaaaaaaa": "sk-ant-" + "aaaaaaaaaaaaaaaaaaaaaa", "T0k3nT0k3nT0k3n": "Authorization: Bearer T0k3nT0k3nT0k3n",
		"MIIEvQIBADANBgkqhkiG9w0": "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0\n-----END PRIVATE KEY-----", keyLine: "@@\n " + keyLine + "\n",
	} {
		masked := m.Mask(text)
		back, err := m.Unmask(masked, text)
		if strings.Contains(masked, secret) || m.Mask(masked) != masked || back != text || err != nil || strings.Count(masked, "\n") != strings.Count(text, "\n") {
			t.Errorf("%q became %q and came back as %q, %v", text, masked, back, err)
		}
	}
}

func TestEveryEnvFileIsRead(t *testing.T) {
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy, text string) string {
		encoded, _ := unicode.UTF16(order, bom).NewEncoder().String(text)
		return encoded
	}
	root := t.TempDir()
	testenv.Write(t, root, map[string]string{
		".gitignore":                        "build/\n",
		"build/.env.local":                  "API_TOKEN=ignoredfolder\n",
		".devcontainer/.env":                "API_TOKEN=hiddenfolder\n",
		strings.Repeat("d/", 20) + ".envrc": "export dbPass=deepfolder\n",
		"deploy/app.env":                    "DB_URL=root:godriver@tcp(db)/x\nCONN=Server=a;Password=packedpair;\n",
		".env.little":                       utf16(unicode.LittleEndian, unicode.UseBOM, "DB_PW=gr\u00fcnerweg\r\n"),
		".env.big":                          utf16(unicode.BigEndian, unicode.UseBOM, "DB_PW=bigendian\r\n"),
		".env.appended":                     "A=1\n" + utf16(unicode.LittleEndian, unicode.IgnoreBOM, "DB_PW=powershell\r\n"),
		".env":                              "# OLD_PASSWORD=commented\nPASSWORD=overridden\nPASSWORD=\"back\\slash\" # why\nmy-secret=`backticks`\n",
		".env.example":                      "API_KEY=slipped4in\n",
	})
	m := New(root, nil)
	for value := range strings.FieldsSeq(`ignoredfolder hiddenfolder deepfolder godriver packedpair grünerweg bigendian powershell
		commented overridden back\slash backticks slipped4in`) {
		if m.Mask(value) == value {
			t.Errorf("%s shows", value)
		}
	}
	testenv.Write(t, root, map[string]string{"d/d/d/d/.env": "API_TOKEN=justwritten\n"})
	if m.Refresh(); m.Mask("justwritten") == "justwritten" {
		t.Error("a new file was not read")
	}
}

func TestTheSlipBesideASecretStaysInSight(t *testing.T) {
	m := maskerOf(t)
	if got := maskPattern().ReplaceAllString(m.Mask(`connect({ password: "lost9quote });`), "X"); got != `connect({ password: "X });` {
		t.Error(got)
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	m := maskerOf(t)
	for _, text := range []string{
		"production in /home/project, 1000000 at /run/agent, change-me", "const token = await getToken();", "password: user.passwordHash",
		"password: string;", "connect(password=password, secret=app_secret)", `log("password: " + p)`, "password = input('Password: ')", "token = 'Identifier'",
		"const PASSWORD = 'password'", "password: ${DB_PASSWORD}", "password: 'Must have eight letters'", "// callers pass `options` on", "key: 'react-item-row-12'",
		"postgres://${user}:${password}@host", "http://localhost:3000/@me", "a basic implementation of task-runner-configuration-loader",
		"=== RUN   TestTotal\n--- PASS: TestTotal (0.00s)\n    --- PASS: TestTotal/no_prices#01 (1.25s)\n", "PASS src/x9/Cart2Total.test.js", "PASS: tests/total.sh",
	} {
		if got := m.Mask(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestASecretFromElsewhereIsNotPutIntoAFile(t *testing.T) {
	m := maskerOf(t)
	if text, err := m.Unmask(m.Mask("key = from-the-environment"), "key = process.env.KEY"); err == nil || strings.Contains(text, "from-the") {
		t.Fatal(text, err)
	}
}

func TestCuttingLeavesNoHalfOfASecret(t *testing.T) {
	if got := maskerOf(t).Mask(clip.Words("denied for from-the-environment", 25)); got != "denied for …" {
		t.Fatal(got)
	}
}

func FuzzMask(f *testing.F) {
	for _, seed := range []string{
		"password=Rb4nX8wq&tail.End9 hunter two\r\n", "redis://:abc123@cache abc123\xff", "Bearer T0k3nT0k3nT0k3nfrom-the-environment", "MASKED_0123abcd token: 'a1b2c3d4e5'",
		"-----BEGIN PRIVATE KEY-----\n" + strings.Repeat("Ab1+", 16) + "\n-----END", "ghp_" + strings.Repeat("a1", 12) + " ?api_key=x9y8z7w6v5",
	} {
		f.Add(seed)
	}
	m := maskerOf(f)
	f.Fuzz(func(t *testing.T, text string) {
		masked := m.Mask(text)
		for _, shown := range []string{masked, m.Mask(masked)} {
			if back, err := m.Unmask(shown, text); back != text || err != nil {
				t.Fatalf("%q became %q and came back as %q, %v", text, shown, back, err)
			}
		}
		for value := range m.known.values {
			if strings.Contains(maskPattern().ReplaceAllString(masked, "\n"), value) || strings.Count(masked, "\n") != strings.Count(text, "\n") {
				t.Fatalf("%q became %q", text, masked)
			}
		}
	})
}

func BenchmarkMask(b *testing.B) {
	m, text := maskerOf(b), strings.Repeat("const total = items.reduce((sum, item) => sum + item.price, 0);\n", 16<<10)+"hunter two"
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		m.Mask(text)
	}
}
