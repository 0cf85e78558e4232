package quickfix

import (
	"strings"

	"mechanic/internal/lang/module"
)

// The standard libraries, for a name that no other file imports and the tool has no fix for.

var nodeModules = `
node:child_process exec execFile execFileSync execSync spawn spawnSync
node:crypto createHash createHmac randomBytes randomUUID
node:events EventEmitter
node:fs createReadStream createWriteStream existsSync mkdirSync readdirSync readFileSync rmSync statSync writeFileSync
node:fs/promises mkdir readdir readFile rm stat writeFile
node:http createServer IncomingMessage ServerResponse
node:os homedir tmpdir
node:path basename dirname extname join relative resolve
node:stream Readable Transform Writable
node:url fileURLToPath pathToFileURL
node:util inspect parseArgs promisify
node:` + strings.Join(strings.Fields(module.NodeStandard), "\nnode:")

const scriptBuiltins = `Array Boolean Date Error JSON Map Math Number Object Partial Promise Record RegExp Set String Symbol
console document fetch process undefined window boolean number string unknown never void null true false this`

var goPackages = onePerLine(`
archive/tar archive/zip bufio bytes cmp compress/bzip2 compress/flate compress/gzip compress/lzw compress/zlib container/heap
container/list container/ring context crypto crypto/aes crypto/cipher crypto/des crypto/dsa crypto/ecdh crypto/ecdsa
crypto/ed25519 crypto/elliptic crypto/fips140 crypto/hkdf crypto/hmac crypto/hpke crypto/md5 crypto/mlkem crypto/mlkem/mlkemtest
crypto/pbkdf2 crypto/rand crypto/rc4 crypto/rsa crypto/sha1 crypto/sha256 crypto/sha3 crypto/sha512 crypto/subtle crypto/tls
crypto/x509 crypto/x509/pkix database/sql database/sql/driver debug/buildinfo debug/dwarf debug/elf debug/gosym debug/macho
debug/pe debug/plan9obj embed encoding encoding/ascii85 encoding/asn1 encoding/base32 encoding/base64 encoding/binary encoding/csv
encoding/gob encoding/hex encoding/json encoding/pem encoding/xml errors expvar flag fmt go/ast go/build go/build/constraint
go/constant go/doc go/doc/comment go/format go/importer go/parser go/printer go/scanner go/token go/types go/version hash
hash/adler32 hash/crc32 hash/crc64 hash/fnv hash/maphash html html/template image image/color image/color/palette image/draw
image/gif image/jpeg image/png index/suffixarray io io/fs io/ioutil iter log log/slog log/syslog maps math math/big math/bits
math/cmplx math/rand math/rand/v2 mime mime/multipart mime/quotedprintable net net/http net/http/cgi net/http/cookiejar
net/http/fcgi net/http/httptest net/http/httptrace net/http/httputil net/http/pprof net/mail net/netip net/rpc net/rpc/jsonrpc
net/smtp net/textproto net/url os os/exec os/signal os/user path path/filepath plugin reflect regexp regexp/syntax runtime
runtime/cgo runtime/coverage runtime/debug runtime/metrics runtime/pprof runtime/race runtime/trace slices sort strconv strings
structs sync sync/atomic syscall testing testing/cryptotest testing/fstest testing/iotest testing/quick testing/slogtest
testing/synctest text/scanner text/tabwriter text/template text/template/parse time time/tzdata unicode unicode/utf16 unicode/utf8
unique unsafe weak`)

const goBuiltins = `any append bool byte cap clear close comparable complex copy delete error false float32 float64 int int8 int16 int32
int64 iota len make max min new nil panic print println recover rune string true uint uint8 uint16 uint32 uint64 uintptr`

var pythonModules = `
abc ABC ABCMeta abstractmethod
collections ChainMap Counter OrderedDict defaultdict deque namedtuple
collections.abc AsyncIterator Awaitable Callable Generator Iterable Iterator Mapping MutableMapping Sequence
contextlib ExitStack asynccontextmanager contextmanager suppress
copy deepcopy
dataclasses asdict dataclass field
datetime date datetime timedelta timezone
decimal Decimal
enum Enum IntEnum auto
functools cache cached_property lru_cache partial reduce wraps
io BytesIO StringIO
itertools chain groupby islice
pathlib Path
types ModuleType SimpleNamespace TracebackType
typing TYPE_CHECKING Any ClassVar Dict Final Generic List Literal NamedTuple Optional Protocol Tuple TypeVar TypedDict Union cast overload
urllib.parse quote unquote urlencode urljoin urlparse
uuid UUID uuid4
` + onePerLine(module.PythonStandard)

const pythonBuiltins = `AssertionError AttributeError Exception False ImportError IndexError KeyError None NotImplemented
NotImplementedError OSError RuntimeError StopIteration True TypeError ValueError abs all any bool bytearray bytes callable chr
classmethod dict divmod enumerate filter float format frozenset getattr hasattr hash int isinstance issubclass iter len list map max
min next object open ord print property range repr reversed round set setattr slice sorted staticmethod str sum super tuple type zip`

func onePerLine(words string) string { return strings.Join(strings.Fields(words), "\n") }
