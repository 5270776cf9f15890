package schema

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/preflight/preflight/internal/lazy"
	"github.com/preflight/preflight/internal/tree"
)

const (
	clickHouse = "ClickHouse"
	mySQL      = "MySQL"
	sqLite     = "SQLite"
	sqlServer  = "SQL Server"
)

// signs are what only one other dialect writes, the surest first. An expression
// runs only on text that holds its word.
var signs = []struct {
	dialect, word string
	expression    func() *regexp.Regexp
}{
	{clickHouse, "mergetree", lazy.Regexp(`\bengine\s*=?\s*\w*mergetree\b`)},
	{clickHouse, "engine", lazy.Regexp(`\)\s*engine\s*=\s*(distributed\s*\(|kafka\b|null\b|(tiny|stripe)?log\b)`)},
	{clickHouse, "lowcardinality", lazy.Regexp(`\blowcardinality\s*\(`)},
	{clickHouse, "nullable(", lazy.Regexp(`\bnullable\((string|uuid|u?int\d+|float\d+|date|decimal)`)},
	{clickHouse, "datetime64", lazy.Regexp(`\bdatetime64\s*\(`)},
	{clickHouse, "codec", lazy.Regexp(`\bcodec\s*\(\s*(zstd|lz4|delta|doubledelta|gorilla|t64)`)},
	{mySQL, "engine", lazy.Regexp(`\)\s*engine\s*=?\s*(innodb|myisam)\b`)},
	{mySQL, "auto_increment", lazy.Regexp(`(int|integer|\)|null|key|unsigned)\s+auto_increment\b`)},
	{mySQL, "unsigned", lazy.Regexp(`\b(tiny|small|medium|big)?int(eger)?(\(\d+\))?\s+unsigned\b`)},
	{mySQL, "update current_timestamp", lazy.Regexp(`\bon\s+update current_timestamp\b`)},
	{mySQL, "charset", lazy.Regexp(`\bdefault\s+charset\s*=`)},
	{mySQL, "utf8mb4", lazy.Regexp(`\b(set|collate)\s+utf8mb4`)},
	{mySQL, "longtext", lazy.Regexp(`\btable\b[^;]*[(,]\s*\S+\s+longtext\b`)},
	{sqLite, "autoincrement", lazy.Regexp(`\bprimary\s+key\s+((asc|desc)\s+)?autoincrement\b`)},
	{sqLite, "pragma", lazy.Regexp(`(^|;)\s*pragma\s+\w+`)},
	{sqLite, "rowid", lazy.Regexp(`\bwithout\s+rowid\b`)},
	{sqLite, "insert or ", lazy.Regexp(`\binsert or (replace|ignore)\s+into\b`)},
	{sqLite, "virtual table", lazy.Regexp(`\bcreate\s+virtual table\b`)},
	{sqLite, "strict", lazy.Regexp(`\bcreate\s+table\b[^;]*\)\s*strict\s*(;|$)`)},
	{sqlServer, "[dbo]", lazy.Regexp(`\[dbo\]\.`)},
	{sqlServer, "table [", lazy.Regexp(`\btable \[\w`)},
	{sqlServer, "identity", lazy.Regexp(`\bidentity\s*\(\s*\d+\s*,\s*\d+\s*\)`)},
	{sqlServer, "(max)", lazy.Regexp(`\b(n?varchar|varbinary)\(max\)`)},
	{sqlServer, "uniqueidentifier", lazy.Regexp(`\btable\b[^;]*[(,]\s*\S+\s+uniqueidentifier\b`)},
	{mySQL, "`", lazy.Regexp("\\b(table|exists|from|into|update|join)\\s+`\\w+`")},
}

// Dialect names the database that some SQL is clearly written for: "ClickHouse",
// "MySQL", "SQLite" or "SQL Server". It is "" for PostgreSQL, and in doubt.
func Dialect(sql string) string {
	dialect, _ := findSign(keywords(sql))
	return dialect
}

func findSign(keywords string) (dialect string, offset int) {
	for _, sign := range signs {
		if strings.Contains(keywords, sign.word) {
			if match := sign.expression().FindStringIndex(keywords); match != nil {
				return sign.dialect, match[1] - 1
			}
		}
	}
	return "", 0
}

// dialectNames are how tools and directories spell the other databases.
var dialectNames = map[string]string{
	"clickhouse": clickHouse, "mysql": mySQL, "mariadb": mySQL, "singlestore": mySQL,
	"sqlite": sqLite, "sqlite3": sqLite, "turso": sqLite, "libsql": sqLite,
	"mssql": sqlServer, "sqlserver": sqlServer, "oracle": "Oracle", "cassandra": "Cassandra",
}

const prismaLock = "migration_lock.toml"

var prismaProvider = lazy.Regexp(`(?m)^\s*provider\s*=\s*["'](\w+)`)

// checkDeclaredDialect refuses migrations whose tool says that they are not for
// PostgreSQL, since they may well parse.
func checkDeclaredDialect(t *tree.Tree, dir string) error {
	// A file that is missing or broken declares nothing.
	lock := path.Join(dir, prismaLock)
	content, _ := readText(t, lock)
	if match := prismaProvider().FindStringSubmatch(content); match != nil && dialectNames[match[1]] != "" {
		return otherDialect(lock, dialectNames[match[1]], "")
	}
	if j, _ := readJournal(t, dir); dialectNames[j.Dialect] != "" {
		return otherDialect(path.Join(dir, journalFile), dialectNames[j.Dialect], Source{kindDrizzle, dir}.String()+", or ")
	}
	return nil
}

func otherDialect(place, dialect, alternative string) error {
	return fmt.Errorf("%s: this is %s, and only PostgreSQL's SQL can be replayed; use --schema %s%s:FILE, with a file that holds %s",
		place, dialect, alternative, kindJSON, schemaJSONShape)
}
