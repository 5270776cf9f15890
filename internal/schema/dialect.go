package schema

import (
	"fmt"
	"path"
	"regexp"
	"strings"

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
	{clickHouse, "mergetree", lazily(`\bengine\s*=?\s*\w*mergetree\b`)},
	{clickHouse, "engine", lazily(`\)\s*engine\s*=\s*(distributed\s*\(|kafka\b|null\b|(tiny|stripe)?log\b)`)},
	{clickHouse, "lowcardinality", lazily(`\blowcardinality\s*\(`)},
	{clickHouse, "nullable(", lazily(`\bnullable\((string|uuid|u?int\d+|float\d+|date|decimal)`)},
	{clickHouse, "datetime64", lazily(`\bdatetime64\s*\(`)},
	{clickHouse, "codec", lazily(`\bcodec\s*\(\s*(zstd|lz4|delta|doubledelta|gorilla|t64)`)},
	{mySQL, "engine", lazily(`\)\s*engine\s*=?\s*(innodb|myisam)\b`)},
	{mySQL, "auto_increment", lazily(`(int|integer|\)|null|key|unsigned)\s+auto_increment\b`)},
	{mySQL, "unsigned", lazily(`\b(tiny|small|medium|big)?int(eger)?(\(\d+\))?\s+unsigned\b`)},
	{mySQL, "update current_timestamp", lazily(`\bon\s+update current_timestamp\b`)},
	{mySQL, "charset", lazily(`\bdefault\s+charset\s*=`)},
	{mySQL, "utf8mb4", lazily(`\b(set|collate)\s+utf8mb4`)},
	{mySQL, "longtext", lazily(`\btable\b[^;]*[(,]\s*\S+\s+longtext\b`)},
	{sqLite, "autoincrement", lazily(`\bprimary\s+key\s+((asc|desc)\s+)?autoincrement\b`)},
	{sqLite, "pragma", lazily(`(^|;)\s*pragma\s+\w+`)},
	{sqLite, "rowid", lazily(`\bwithout\s+rowid\b`)},
	{sqLite, "insert or ", lazily(`\binsert or (replace|ignore)\s+into\b`)},
	{sqLite, "virtual table", lazily(`\bcreate\s+virtual table\b`)},
	{sqLite, "strict", lazily(`\bcreate\s+table\b[^;]*\)\s*strict\s*(;|$)`)},
	{sqlServer, "[dbo]", lazily(`\[dbo\]\.`)},
	{sqlServer, "table [", lazily(`\btable \[\w`)},
	{sqlServer, "identity", lazily(`\bidentity\s*\(\s*\d+\s*,\s*\d+\s*\)`)},
	{sqlServer, "(max)", lazily(`\b(n?varchar|varbinary)\(max\)`)},
	{sqlServer, "uniqueidentifier", lazily(`\btable\b[^;]*[(,]\s*\S+\s+uniqueidentifier\b`)},
	{mySQL, "`", lazily("\\b(table|exists|from|into|update|join)\\s+`\\w+`")},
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

var prismaProvider = lazily(`(?m)^\s*provider\s*=\s*["'](\w+)`)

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
